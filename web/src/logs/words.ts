import { bilingual } from '../i18n/bilingual';
import { counted, number } from '../i18n/format';

export const words = bilingual({
  title: ['Import log', '기록 가져오기'],
  intro: [
    'Bring in a logger’s CSV, Excel or text file',
    'CSV, 엑셀, 텍스트로 된 환경 기록을 가져옵니다',
  ],
  introHint: [
    'You see how each column is read before its rows are stored. History raises no advisories.',
    '저장하기 전에 각 열을 어떻게 읽는지 확인할 수 있습니다. 지난 기록으로는 알림이 울리지 않습니다.',
  ],
  choose: ['Choose a file', '파일 선택'],
  chooseOther: ['Another file', '다른 파일'],
  rows: [(count: number) => counted(count, 'row'), (count: number) => `${number(count)}행`],
  values: [(count: number) => counted(count, 'value'), (count: number) => `값 ${number(count)}개`],
  timesHint: [
    'If these times are wrong, set the time zone or the order of dates under Edit zone.',
    '시각이 틀렸다면 ‘구역 설정’에서 시간대나 날짜 순서를 정해 주세요.',
  ],
  mappingHint: [
    'Nothing is stored until you import. A change here applies to this logger only.',
    '가져오기 전에는 아무것도 저장하지 않습니다. 바꾼 내용은 이 기록 장치에만 적용됩니다.',
  ],
  remapsEarlier: [
    (id: string) => `The earlier logs of “${id}” will be read again with these changes too.`,
    (id: string) => `‘${id}’ 장치에서 전에 가져온 기록도 바꾼 내용대로 다시 읽습니다.`,
  ],
  wouldRemapLive: [
    (id: string) =>
      `“${id}” is a live device, whose columns are changed under Devices. ` +
      'To import with these changes, choose a new logger.',
    (id: string) =>
      `‘${id}’ 장치는 실시간 센서여서 ‘장치’ 화면에서만 항목을 바꿀 수 있습니다. ` +
      '바꾼 내용대로 가져오려면 새 기록 장치를 고르세요.',
  ],
  metricOf: [(header: string) => `Metric of ${header}`, (header: string) => `${header} 열의 항목`],
  unitOf: [(header: string) => `Unit of ${header}`, (header: string) => `${header} 열의 단위`],
  ownName: ['Keep under its own name', '열 이름 그대로 저장'],
  asDetected: ['Detect it again', '자동으로 다시 인식'],
  ignore: ['Ignore', '무시(저장 안 함)'],
  logger: ['This log is from', '이 파일을 기록한 장치'],
  chooseLogger: ['Choose a logger', '기록 장치 선택'],
  newLogger: ['A new logger', '새 기록 장치'],
  liveDevice: [(id: string) => `${id} (live)`, (id: string) => `${id} (실시간)`],
  lookalikeHint: [
    'An earlier log has the same columns. Is this one from the same logger, or a new one?',
    '전에 가져온 기록과 열 이름이 같습니다. 같은 장치의 기록인지, 새 장치의 기록인지 골라 주세요.',
  ],
  replaces: [
    (id: string) => `It replaces what was imported for “${id}” for the same times.`,
    (id: string) => `‘${id}’ 장치에 같은 시각으로 가져온 값이 있으면 이 파일의 값으로 바꿉니다.`,
  ],
  loggerName: ['Logger’s name', '기록 장치 이름'],
  loggerNameHint: [
    'Lower-case letters, digits, - and _. With the suggested name, this file is known again.',
    '영문 소문자, 숫자, -, _만 씁니다. 제안한 이름을 그대로 두면 같은 파일을 다음에도 알아봅니다.',
  ],
  nameTaken: [
    'This name is in use. Choose that logger above, or give another name.',
    '이미 쓰는 이름입니다. 위에서 그 장치를 고르거나 다른 이름을 적어 주세요.',
  ],
  storedAs: [
    (device: string) => `Stored as the device “${device}”.`,
    (device: string) => `‘${device}’ 장치의 값으로 저장했습니다.`,
  ],
  rejected: [
    (count: number) => `${counted(count, 'row')} cannot be read or stored`,
    (count: number) => `읽거나 저장할 수 없는 행 ${number(count)}개`,
  ],
  line: [(line: number) => `Line ${line}`, (line: number) => `${line}번째 줄`],
  import: [
    (count: number) => `Import ${counted(count, 'row')}`,
    (count: number) => `${number(count)}행 가져오기`,
  ],
  imported: [
    (count: number) => `Imported ${counted(count, 'row')}`,
    (count: number) => `${number(count)}행을 가져왔습니다`,
  ],
});
