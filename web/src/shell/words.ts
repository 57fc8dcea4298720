import { bilingual, vocabulary } from '../i18n/bilingual';

export const views = vocabulary({
  today: ['Today', '오늘'],
  ask: ['Ask', '질문'],
  greenhouse: ['Greenhouse', '온실'],
  journal: ['Journal', '일지'],
  alarms: ['Alarms', '알림'],
  library: ['Library', '자료실'],
  graph: ['Graph', '관계도'],
  system: ['System', '시스템'],
});

export const words = bilingual({
  navigation: ['Main', '주 메뉴'],
  skip: ['Skip to content', '본문으로 건너뛰기'],
  outage: [
    (time: string) => `No answer from the server since ${time}. What you see may be out of date.`,
    (time: string) =>
      `${time} 이후로 서버가 응답하지 않습니다. 화면의 내용이 지금과 다를 수 있습니다.`,
  ],
  settings: ['Settings', '설정'],
  farm: ['Farm', '농장'],
  otherFarm: ['Another farm', '다른 농장'],
  farmHint: [
    'Lower-case letters, digits, - and _. A new name starts a new farm.',
    '영문 소문자, 숫자, -, _만 쓸 수 있습니다. 새 이름을 넣으면 새 농장이 됩니다.',
  ],
  openFarm: ['Open farm', '농장 열기'],
  emergencyNumber: ['Emergency number', '긴급 전화번호'],
  emergencyHint: [
    'First aid answers on this farm say to call it. Left empty, it is 119 in Korea.',
    '응급처치 안내에서 이 번호로 전화하라고 알려 드립니다. 비워 두면 한국에서는 119입니다.',
  ],
  emergencySaved: ['Emergency number saved', '긴급 전화번호를 저장했습니다'],
  language: ['Language', '언어'],
  theme: ['Appearance', '화면'],
  automatic: ['Auto', '자동'],
  light: ['Light', '밝게'],
  dark: ['Dark', '어둡게'],
  signIn: ['Sign in', '로그인'],
  signOut: ['Sign out', '로그아웃'],
  signedInAs: [
    (role: string) => `Signed in: ${role}`,
    (role: string) => `${role} 권한으로 로그인함`,
  ],
  token: ['Access token', '접속 토큰'],
  tagline: [
    'Answers from your manuals and your sensors.',
    '재배 자료와 센서 값으로 답해 드립니다.',
  ],
  tokenHint: [
    'Ask the farm’s admin for one, or paste a QR code’s link. It stays on this device.',
    '농장 관리자에게 받거나 QR 코드의 링크를 붙여 넣으세요. 토큰은 이 기기에만 저장됩니다.',
  ],
  sensorOnly: ['This token can only send readings', '측정값 전송 전용 토큰입니다'],
  sensorOnlyHint: [
    'Sign in with a read, write or admin token.',
    '보기, 편집, 관리자 토큰으로 로그인해 주세요.',
  ],
  newDevices: [
    (count: number) => `, new devices: ${count}`,
    (count: number) => `, 새 장치 ${count}개`,
  ],
  openAdvisories: [
    (count: number) => `, open advisories: ${count}`,
    (count: number) => `, 주의 알림 ${count}건`,
  ],
});
