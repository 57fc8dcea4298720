import { bilingual, vocabulary } from '../i18n/bilingual';
import { counted } from '../i18n/format';

export const conditions = vocabulary({
  within: ['In range', '적정'],
  high: ['High', '높음'],
  low: ['Low', '낮음'],
  too_cold: ['Too cold', '저온 위험'],
  too_hot: ['Too hot', '고온 위험'],
  harmful: ['Harmful', '피해 우려'],
  favours_disease: ['Disease risk', '병 발생 우려'],
  stale: ['Stale', '오래된 값'],
  stuck: ['Sensor stuck', '센서 멈춤 의심'],
  implausible: ['Implausible', '비정상 값'],
});

export const dateOrders = vocabulary({
  ymd: ['Year, month, day', '연-월-일'],
  dmy: ['Day, month, year', '일-월-연'],
  mdy: ['Month, day, year', '월-일-연'],
});

export const words = bilingual({
  title: ['Greenhouse', '온실'],
  zones: ['Zones', '구역'],
  part: ['Part of the greenhouse', '온실 메뉴'],
  addZone: ['Add zone', '구역 추가'],
  editZone: ['Edit zone', '구역 설정'],
  noZones: ['No zones yet', '아직 구역이 없습니다'],
  noZonesHint: [
    'A zone is a house or a bay with one crop. One also appears when a sensor first reports.',
    '구역은 한 작물을 키우는 하우스 한 동이나 한 칸입니다. 센서가 값을 보내오면 저절로 생기기도 합니다.',
  ],
  unknownZone: [
    (id: string) => `This farm has no zone “${id}”`,
    (id: string) => `이 농장에는 ‘${id}’ 구역이 없습니다`,
  ],
  unknownZoneHint: [
    'It may have been deleted, or the link may be for another farm.',
    '삭제된 구역이거나 다른 농장의 링크일 수 있습니다.',
  ],
  noReadings: ['No readings yet', '아직 측정값이 없습니다'],
  noReadingsHint: [
    'Import a log, or have a sensor publish to this MQTT topic:',
    '기록 파일을 가져오거나, 센서가 아래 MQTT 토픽으로 값을 보내게 하세요.',
  ],
  liveValues: ['Latest values', '현재 값'],
  spread: [
    (count: number, range: string) => `${count} probes: ${range}`,
    (count: number, range: string) => `센서 ${count}개: ${range}`,
  ],
  faulty: [
    (count: number) => `${counted(count, 'other probe')} to check`,
    (count: number) => `다른 센서 ${count}개 점검 필요`,
  ],
  probesOf: [(metric: string) => `${metric} by probe`, (metric: string) => `센서별 ${metric}`],
  held: ['What are these readings?', '어떤 값인지 알려 주세요'],
  heldHint: [
    'Until you answer, they are not shown or watched for frost and heat.',
    '답하기 전에는 이 값을 보여 주지 않고, 저온·고온 감시에도 쓰지 않습니다.',
  ],
  heldReaderHint: [
    'They are not shown or watched until someone who may edit this zone answers.',
    '편집 권한이 있는 사람이 답하기 전에는 이 값을 보여 주지도 감시하지도 않습니다.',
  ],
  whichUnit: [
    (column: string) => `Which unit is “${column}” in?`,
    (column: string) => `‘${column}’ 값의 단위는 무엇인가요?`,
  ],
  whereIs: [
    (column: string) => `Is “${column}” measured outside or inside?`,
    (column: string) => `‘${column}’ 값은 온실 밖과 안 중 어디서 잰 것인가요?`,
  ],
  reads: [(value: string) => `last read ${value}`, (value: string) => `최근 값 ${value}`],
  fraction: ['Fraction (1 is 100%)', '비율(1이 100%)'],
  outside: ['Outside', '온실 밖'],
  inside: ['Inside', '온실 안'],
  answerSaved: [
    'Saved. The readings are being read again.',
    '저장했습니다. 값을 다시 읽는 중입니다.',
  ],
  assumed: ['What had to be assumed about the readings', '측정값을 읽으며 추정한 내용'],
  advisories: ['Open advisories', '주의 알림'],
  pastAdvisories: ['Past advisories', '지난 알림'],
  cleared: ['Cleared', '해제됨'],
  allClear: ['No open advisories.', '지금은 주의 알림이 없습니다.'],
  sensorCheck: ['Check a sensor', '센서 점검'],
  wholeFarm: ['Whole farm', '농장 전체'],
  delivery: ['Message delivery', '메시지 전송'],
  whatToDo: ['What to do:', '할 일:'],
  acknowledged: [(time: string) => `Acknowledged ${time}`, (time: string) => `${time}에 확인함`],
  snoozed: [(time: string) => `Snoozed until ${time}`, (time: string) => `${time}까지 알림 멈춤`],
  since: [(time: string) => `Since ${time}`, (time: string) => `${time}부터`],
  id: ['ID', '구역 ID'],
  idHint: [
    'Sensors send to this ID. Lower-case letters, digits, - and _, such as house-1.',
    '센서가 값을 보낼 때 쓰는 이름입니다. 영문 소문자, 숫자, -, _만 씁니다. 예: house-1',
  ],
  idTaken: ['There is already a zone with this ID.', '이미 있는 ID입니다.'],
  names: ['Names', '부르는 이름'],
  namesHint: [
    'What you call it in a question, separated by commas.',
    '질문할 때 부르는 이름입니다. 여러 개면 쉼표로 나눕니다. 예: 1동, 앞 하우스',
  ],
  crop: ['Crop', '작물'],
  stage: ['Growth stage', '생육 단계'],
  variety: ['Variety', '품종'],
  planted: ['Planting date', '정식일'],
  area: ['Area (m²)', '면적(m²)'],
  areaHint: ['Doses are scaled to it.', '약량과 시비량을 계산할 때 씁니다. 1평은 약 3.3m²입니다.'],
  onHold: ['Hold', '수확·출입 주의'],
  timezone: ['Time zone', '시간대'],
  newTimezoneHint: ['Left empty, it is the server’s.', '비워 두면 서버의 시간대를 씁니다.'],
  timezoneHint: ['Left empty, it stays as it is.', '비워 두면 지금 시간대를 그대로 씁니다.'],
  latitude: ['Latitude', '위도'],
  longitude: ['Longitude', '경도'],
  placeHint: [
    'Optional, for sunrise and sunset. South and west are negative. ' +
      'Left empty, the time zone’s main city is used.',
    '해 뜨고 지는 시각을 계산하는 데 씁니다. 비워 두면 시간대의 대표 도시를 기준으로 합니다.',
  ],
  language: ['Language of advisories', '알림 언어'],
  silentAfter: ['Warn of a silent sensor after (minutes)', '센서 무응답 알림 기준(분)'],
  automatic: ['Automatic', '자동'],
  silentAfterHint: [
    'Left empty, each sensor’s own rhythm is learned. 0 never warns.',
    '비워 두면 센서마다 보내는 주기를 파악해 판단합니다. 0이면 알리지 않습니다.',
  ],
  retired: ['Retired sensors', '사용하지 않는 센서'],
  retiredHint: [
    'Their silence raises no advisory. Separate IDs by commas.',
    '응답이 없어도 알리지 않습니다. 센서 ID를 쉼표로 나눠 적습니다.',
  ],
  dateOrder: ['Order of dates in logs', '기록 파일의 날짜 순서'],
  keepDays: ['Keep readings for (days)', '측정값 보관 기간(일)'],
  keepDaysHint: [
    '30 or more. Left empty, every reading is kept. Older readings are replaced for good by ' +
      'each hour’s mean, lowest and highest. That starts an hour after you save, ' +
      'and emptying this within that hour undoes it.',
    '30일 이상으로 넣습니다. 비워 두면 모든 측정값을 보관합니다. ' +
      '기간이 지난 측정값은 영구 삭제되고 시간별 평균·최저·최고만 남습니다. ' +
      '저장하고 한 시간 뒤에 시작하며, 그 전에 이 칸을 비워 저장하면 취소됩니다.',
  ],
  keepLess: ['Delete old readings', '오래된 측정값 삭제'],
  keepLessMessage: [
    (days: number) =>
      `Readings older than ${counted(days, 'day')} will be deleted, leaving each hour’s mean, ` +
      'lowest and highest. This starts in an hour, and cannot be undone after that.',
    (days: number) =>
      `${days}일이 지난 측정값을 삭제하고 시간별 평균·최저·최고만 남깁니다. ` +
      '한 시간 뒤에 시작하며, 그 뒤에는 되돌릴 수 없습니다.',
  ],
  saveAndDelete: ['Save and delete', '저장하고 삭제'],
  changedMeanwhile: [
    'Somebody else changed this zone while you were editing. Nothing of yours is saved yet.',
    '고치는 동안 다른 사람이 이 구역을 바꿨습니다. 입력하신 내용은 아직 저장하지 않았습니다.',
  ],
  mergedHint: [
    'The form now has their changes and your own. Check it, and save again.',
    '그 사람이 바꾼 내용과 직접 입력하신 내용을 합쳐 두었습니다. 확인한 뒤 다시 저장해 주세요.',
  ],
  overruled: ['yours will replace it', '저장하면 입력하신 값으로 바뀝니다'],
  deletedMeanwhile: [
    'Somebody else deleted this zone while you were editing. Saving again adds it anew, empty.',
    '고치는 동안 다른 사람이 이 구역을 삭제했습니다. 다시 저장하면 측정값이 없는 새 구역이 됩니다.',
  ],
  zoneSaved: ['Zone saved', '구역을 저장했습니다'],
  deleteZone: ['Delete zone', '구역 삭제'],
  deleteZoneMessage: [
    (name: string) => `This deletes “${name}” with its readings and rules, and cannot be undone.`,
    (name: string) => `‘${name}’ 구역과 측정값, 알림 규칙을 모두 삭제합니다. 되돌릴 수 없습니다.`,
  ],
});
