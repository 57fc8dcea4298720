import { bilingual } from '../i18n/bilingual';
import { counted, number } from '../i18n/format';

export const words = bilingual({
  title: ['First steps', '처음 시작하기'],
  hint: [
    'Four steps, and your farm is watched. You can come back to any of them.',
    '네 단계를 마치면 농장을 지켜봐 드립니다. 나중에 이어서 하셔도 됩니다.',
  ],
  allDone: ['All four are done.', '네 단계를 모두 마쳤습니다.'],
  hide: ['Hide these steps', '안내 숨기기'],
  isDone: [', done', ', 완료'],
  house: ['Add a house', '하우스 등록'],
  houseHint: [
    'Each house or bay is a zone. Its crop sets the limits for frost and heat.',
    '하우스 한 동이 구역 하나입니다. 작물에 맞춰 저온·고온 기준을 정합니다.',
  ],
  manuals: ['Add its manuals', '재배 자료 올리기'],
  manualsHint: [
    'Answers and recommended ranges come from them.',
    '질문의 답과 권장 범위를 이 자료에서 찾습니다.',
  ],
  searchable: [
    (count: number) => `${counted(count, 'manual')} ready`,
    (count: number) => `자료 ${number(count)}개 준비됨`,
  ],
  beingRead: [
    (count: number) => `${number(count)} being read`,
    (count: number) => `${number(count)}개 읽는 중`,
  ],
  failed: [
    (count: number) => `${counted(count, 'file')} could not be read. See why.`,
    (count: number) => `읽지 못한 파일 ${number(count)}개의 이유 보기`,
  ],
  sensor: ['Hear from a sensor', '센서 값 받기'],
  sensorHint: [
    'Once there is a house, you get the address and the token to enter in its sensor.',
    '하우스를 등록하고 나면 센서에 넣을 주소와 토큰을 알려 드립니다.',
  ],
  phone: ['Add a phone to warn', '알림 받을 휴대폰 등록'],
  phoneHint: [
    'Until then, a frost warning shows only here.',
    '등록하기 전에는 저온 경고도 이 화면에만 뜹니다.',
  ],
  testIt: ['Send it a test under Alarms', '‘알림’에서 시험 메시지 보내기'],

  ownTokenFirst: ['First, a token for yourself', '먼저 본인의 토큰을 만듭니다'],
  makeOwnToken: ['Make my admin token', '내 관리자 토큰 만들기'],
  ownToken: ['Your admin token', '내 관리자 토큰'],
  keepIt: [
    'This is your password for the farm. Keep it safe: you need it in any other browser, ' +
      'and after you sign out.',
    '농장에 들어오는 비밀번호입니다. 다른 브라우저에서 접속하거나 로그아웃한 뒤에 필요하니 ' +
      '안전한 곳에 보관하세요.',
  ],
  saveAsFile: ['Save as a file', '파일로 저장'],
  isKept: ['I have kept a copy', '따로 보관했습니다'],
  next: ['Continue', '계속'],
  address: ['Where other devices reach smartfarm', '다른 기기에서 접속할 smartfarm 주소'],
  onlyHere: [
    'Only this computer can reach that address. For another device, enter this computer’s ' +
      'https address on the farm’s network, and start smartfarm with:',
    '이 컴퓨터에서만 열리는 주소입니다. 다른 기기에서 쓰려면 농장 네트워크에서 쓰는 이 컴퓨터의 ' +
      'https 주소를 적고, 아래 옵션을 붙여 smartfarm을 켜세요.',
  ],

  connectSensor: ['Connect a sensor', '센서 연결'],
  withoutToken: ['Try it on this computer, with no token', '토큰 없이 이 컴퓨터에서 시험'],
  zone: ['Zone', '구역'],
  sensorName: ['Sensor’s name', '센서 이름'],
  sensorNameHint: ['Lower-case letters, digits, - and _.', '영문 소문자, 숫자, -, _만 씁니다.'],
  showSettings: ['Show what to enter', '센서에 넣을 값 보기'],
  httpAddress: ['Address to post to', '값을 보낼 주소(HTTP POST)'],
  sensorToken: ['Sensor’s token (Bearer)', '센서 토큰(Bearer)'],
  byMqtt: ['If it speaks MQTT', 'MQTT를 쓰는 센서라면'],
  mqttHint: [
    'The broker is on the same computer: port 1883, or the one given to --mqtt-listen. ' +
      'A token is the password.',
    '브로커는 같은 컴퓨터의 1883 포트, 또는 --mqtt-listen에 적은 포트입니다. 비밀번호는 토큰입니다.',
  ],
  topic: ['Topic', '토픽'],
  mqttUser: ['User name', '사용자 이름'],
  tryIt: ['Try it from a terminal', '터미널에서 시험하기'],
  command: ['Command', '명령어'],
  certificateHint: [
    'With smartfarm’s own certificate, add --cacert and a copy of tls/authority.pem.',
    'smartfarm이 만든 인증서를 쓴다면 --cacert 옵션으로 tls/authority.pem 사본을 지정하세요.',
  ],
  waiting: ['Waiting for its first reading…', '첫 측정값을 기다리는 중…'],
  arrived: ['Its reading has arrived', '측정값이 들어왔습니다'],
});
