import { bilingual, vocabulary } from '../i18n/bilingual';
import { counted, number } from '../i18n/format';

export const kinds = vocabulary({
  spray: ['Spray', '방제'],
  feed: ['Feed', '시비'],
  scouting: ['Scouting', '예찰'],
  harvest: ['Harvest', '수확'],
  planting: ['Planting', '정식'],
});

export const fieldNames = vocabulary({
  product: ['Product', '제품'],
  target: ['Pest or disease', '병해충'],
  dilution: ['Dilution (1 in …)', '희석 배수'],
  volume_l: ['Volume as mixed (L)', '물량(L)'],
  amount: ['Amount', '양'],
  unit: ['Unit', '단위'],
  operator: ['Done by', '작업자'],
  harvest_interval_days: ['Harvest interval (days)', '안전사용기간(일)'],
  reentry_hours: ['Re-entry (hours)', '출입 제한(시간)'],
});

export const words = bilingual({
  title: ['Journal', '일지'],
  part: ['Part of the journal', '일지 메뉴'],
  entries: ['Entries', '작업 기록'],
  add: ['Add entry', '기록 추가'],
  correct: ['Correct', '수정'],
  correctEntry: ['Correct entry', '기록 수정'],
  zone: ['Zone', '구역'],
  kind: ['Kind of work', '작업 종류'],
  allZones: ['All zones', '모든 구역'],
  allKinds: ['All work', '모든 작업'],
  choose: ['Choose…', '선택하세요'],
  time: ['Finished at', '작업을 마친 시각'],
  planted: ['What was planted', '심은 작물·품종'],
  note: ['Note', '메모'],
  photo: ['Photo', '사진'],
  replacePhoto: ['Replace the photo', '사진 바꾸기'],
  ownIntervals: ['Intervals for this job only', '이번 작업에만 적용할 기간'],
  ownIntervalsHint: [
    'Left empty, they come from the product list.',
    '비워 두면 약제 목록의 값을 씁니다.',
  ],
  unlisted: [
    'It is not on the product list, so its intervals are not known.',
    '약제 목록에 없는 제품이어서 안전사용기간을 알 수 없습니다.',
  ],
  dilution: [(parts: string) => `1 in ${parts}`, (parts: string) => `${parts}배`],
  saved: ['Entry saved', '기록을 저장했습니다'],
  none: ['No entries', '기록이 없습니다'],
  noneHint: [
    'Sprays, feeds, scouting notes, harvests and plantings go here.',
    '방제, 시비, 예찰, 수확, 정식 작업을 여기에 기록합니다.',
  ],
  needsZone: [
    'Work is entered by zone. Add a zone first.',
    '작업은 구역별로 기록합니다. 먼저 구역을 추가하세요.',
  ],
  strikeOut: ['Strike out', '기록 지우기'],
  strikeOutMessage: [
    (entry: string) => `“${entry}” will no longer count, and any hold that it set will end.`,
    (entry: string) =>
      `‘${entry}’ 기록을 일지에서 뺍니다. 이 기록 때문에 걸린 수확·출입 제한도 풀립니다.`,
  ],
  struckOut: ['Entry struck out', '기록을 지웠습니다'],
  corrected: ['Corrected', '수정됨'],
  history: ['History', '수정 이력'],
  written: [(time: string) => `Written ${time}`, (time: string) => `${time} 작성`],
  current: ['Current', '현재'],
  sheets: ['Spreadsheets', '파일로 주고받기'],
  sheetsHint: [
    'A CSV to import needs the columns time, zone and kind. The download shows the others.',
    '가져올 CSV에는 날짜, 구역, 작업 열이 있어야 합니다. 나머지 열은 내려받은 파일을 참고하세요.',
  ],
  importCsv: ['Import CSV', 'CSV 가져오기'],
  imported: [
    (count: number) => `${counted(count, 'new entry', 'new entries')} imported.`,
    (count: number) => `새 기록 ${number(count)}건을 가져왔습니다.`,
  ],
  nothingNew: [
    'Nothing new: its rows were entered before.',
    '새 기록이 없습니다. 모두 전에 입력한 내용입니다.',
  ],
  sprayRecord: ['Spray record', '방제 기록부'],
  wholeJournal: ['Whole journal', '일지 전체'],
  holds: ['Holds', '수확·출입 제한'],
  noPicking: [
    (time: string) => `Do not pick until ${time}`,
    (time: string) => `${time}까지 수확 금지`,
  ],
  noEntering: [
    (time: string) => `Do not enter until ${time}`,
    (time: string) => `${time}까지 출입 금지`,
  ],
  pickingUnknown: ['When to pick is not known', '언제부터 수확할 수 있는지 알 수 없습니다'],
  enteringUnknown: ['When to enter is not known', '언제부터 들어갈 수 있는지 알 수 없습니다'],
  applied: [
    (product: string, time: string) => `${product} was applied on ${time}.`,
    (product: string, time: string) => `${time} ${product} 사용.`,
  ],
  checkLabel: ['Check its label.', '라벨을 확인하세요.'],
  toProducts: ['Open the product list', '약제 목록 열기'],
  marked: ['Work in this period', '이 기간의 작업'],
  andMore: [
    (count: number) => `${number(count)} more in the journal`,
    (count: number) => `일지에서 ${number(count)}건 더 보기`,
  ],
});
