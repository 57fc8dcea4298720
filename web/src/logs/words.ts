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
  mappingHint: [
    'A change here is saved to the zone at once, and also applies to its other readings.',
    '여기서 바꾼 내용은 바로 구역에 저장되고, 이 구역의 다른 측정값에도 적용됩니다.',
  ],
  metricOf: [(header: string) => `Metric of ${header}`, (header: string) => `${header} 열의 항목`],
  unitOf: [(header: string) => `Unit of ${header}`, (header: string) => `${header} 열의 단위`],
  ownName: ['Keep under its own name', '열 이름 그대로 저장'],
  asDetected: ['Detect it again', '자동으로 다시 인식'],
  ignore: ['Ignore', '무시(저장 안 함)'],
  ignoredColumns: ['Columns that this zone ignores', '이 구역에서 무시하는 열'],
  restore: ['Stop ignoring', '다시 읽기'],
  dateOrder: ['Order of dates', '날짜 순서'],
  detect: ['Detect', '자동'],
  ymd: ['Year, month, day', '연-월-일'],
  dmy: ['Day, month, year', '일-월-연'],
  mdy: ['Month, day, year', '월-일-연'],
  device: ['Logger’s name (optional)', '기록 장치 이름(선택)'],
  deviceHint: [
    'Lower-case letters, digits, - and _. Left empty, a name is chosen that overwrites nothing.',
    '영문 소문자, 숫자, -, _만 씁니다. 비워 두면 기존 값을 덮어쓰지 않는 이름으로 저장합니다.',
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
