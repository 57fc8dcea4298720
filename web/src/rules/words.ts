import { bilingual, vocabulary } from '../i18n/bilingual';
import { counted, number } from '../i18n/format';

export const guardNames = vocabulary({
  'guard-frost': ['Frost guard', '저온 감시'],
  'guard-heat': ['Heat guard', '고온 감시'],
  'guard-probes': ['Sensor guard', '센서 감시'],
  'guard-trend': ['Trend guard', '온도 급변 감시'],
  'guard-heating': ['Heating guard', '난방 감시'],
  'guard-condensation': ['Condensation guard', '결로 감시'],
  'guard-forecast': ['Forecast guard', '서리 예보 감시'],
  'guard-grey-mould': ['Grey mould guard', '잿빛곰팡이병 감시'],
  'guard-late-blight': ['Late blight guard', '역병 감시'],
  'guard-powdery-mildew': ['Powdery mildew guard', '흰가루병 감시'],
});

/** Of the guards that have no metric, and so no limits to describe them by. */
export const guardHints = vocabulary({
  'guard-probes': [
    'A probe that is dead, stuck or reads what cannot be',
    '응답이 없거나, 값이 멈췄거나, 비정상 값을 보내는 센서',
  ],
  'guard-trend': [
    'A temperature that will reach the frost or heat limit within the hour',
    '한 시간 안에 저온·고온 기준에 닿을 만큼 빠르게 변하는 온도',
  ],
  'guard-heating': [
    'A house that stays well below its heating setpoint, if a device sends one',
    '난방 설정온도보다 한참 낮게 머무는 온도(설정온도를 보내는 기기 필요)',
  ],
  'guard-condensation': [
    'Leaves or fruit that have cooled to the dew point',
    '이슬점까지 식어 물방울이 맺히는 잎과 과실',
  ],
  'guard-forecast': ['Frost outside, forecast for the coming night', '오늘 밤 예보된 바깥 서리'],
  'guard-grey-mould': [
    'Long damp spells, mild enough for grey mould to infect',
    '잿빛곰팡이병이 옮기 좋은 온도에서 오래 이어지는 과습',
  ],
  'guard-late-blight': [
    'Damp days that add up to a risk of late blight',
    '습한 날이 이어지며 쌓이는 역병 위험',
  ],
  'guard-powdery-mildew': [
    'Runs of mild days. The model is for grapes, and warns often in a heated house',
    '온화한 날이 이어질 때의 위험(포도 기준이라 난방 온실에서는 자주 울림)',
  ],
});

export const words = bilingual({
  guards: ['Guards', '기본 감시'],
  guardsHint: [
    'Every zone has these from its first reading. Limits follow the crop until you edit them.',
    '첫 측정값이 들어올 때부터 모든 구역을 지켜봅니다. 직접 고치기 전에는 작물에 맞는 기준을 씁니다.',
  ],
  needsPosition: [
    'It needs the zone’s latitude and longitude. Give them under Edit zone.',
    '구역의 위도와 경도가 있어야 합니다. ‘구역 설정’에서 넣어 주세요.',
  ],
  noPosition: ['No position', '위치 없음'],
  sendsPosition: [
    'While this is on, the zone’s position is sent to the forecast server every hour. ' +
      'That is Open-Meteo, unless an admin has set another under Alarms.',
    '켜 두는 동안 구역의 위치를 한 시간마다 일기예보 서버로 보냅니다. ' +
      '관리자가 ‘알림’ 화면에서 바꾸지 않았다면 Open-Meteo 서버입니다.',
  ],
  forecastBelow: ['Warn of a forecast below (°C)', '예보 기온 하한(°C)'],
  forecastReceived: [
    (time: string) => `Forecast received ${time}`,
    (time: string) => `예보 수신 ${time}`,
  ],
  forecastLowest: [
    (value: string, time: string) => `Lowest ${value}, ${time}`,
    (value: string, time: string) => `최저 ${value}, ${time}`,
  ],
  noForecast: ['No forecast yet', '아직 받은 예보 없음'],
  off: ['Off', '꺼짐'],
  edited: ['Edited', '직접 설정'],
  turnOn: ['Turn on', '켜기'],
  turnOff: ['Turn off', '끄기'],
  turnOffMessage: [
    'This guard will raise no advisories for this zone until you turn it on again.',
    '다시 켤 때까지 이 구역에서는 이 알림이 울리지 않습니다.',
  ],
  savedOff: ['Saved. It is turned off.', '저장했습니다. 지금은 꺼져 있습니다.'],
  reset: ['Reset', '기본값으로'],
  wasReset: ['The guard follows the crop again', '작물에 맞는 기본값으로 되돌렸습니다'],
  ownLimit: [
    'These limits are your own, so the manual is no longer cited.',
    '기준을 직접 바꿨으므로 자료를 근거로 표시하지 않습니다.',
  ],
  rules: ['Rules', '알림 규칙'],
  rulesHint: ['An advisory is raised when one is broken.', '기준을 벗어나면 알려 드립니다.'],
  noRules: [
    'No rules yet. Accept a proposed one, or add your own.',
    '아직 규칙이 없습니다. 추천 규칙을 적용하거나 직접 만들어 보세요.',
  ],
  proposed: ['Proposed rules', '추천 규칙'],
  proposedHint: [
    'From the conditions that your manuals state.',
    '자료에 나온 재배 조건으로 만들었습니다.',
  ],
  noProposals: [
    'Nothing to propose. Set the zone’s crop, or add a manual about it.',
    '추천할 규칙이 없습니다. 구역의 작물을 정하거나 그 작물의 자료를 올려 보세요.',
  ],
  noSensor: ['No sensor', '센서 없음'],
  add: ['Add rule', '규칙 추가'],
  edit: ['Edit rule', '규칙 수정'],
  delete: ['Delete rule', '규칙 삭제'],
  deleteMessage: [
    (rule: string) => `“${rule}” will raise no more advisories.`,
    (rule: string) => `‘${rule}’ 알림을 더는 보내지 않습니다.`,
  ],
  accept: ['Accept', '적용'],
  acceptAll: ['Accept all', '모두 적용'],
  acceptedAll: ['The proposed rules are active', '추천 규칙을 모두 적용했습니다'],
  review: ['Edit or try', '수정·시험'],
  saved: ['The rule is active', '규칙을 적용했습니다'],
  isAbove: [(limit: string) => `above ${limit}`, (limit: string) => `${limit} 초과`],
  isBelow: [(limit: string) => `below ${limit}`, (limit: string) => `${limit} 미만`],
  or: [' or ', ' 또는 '],
  lasting: [(time: string) => `For ${time}`, (time: string) => `${time} 지속 시`],
  addingUp: [
    (time: string, span: string) => `For ${time} in all within ${span}`,
    (time: string, span: string) => `${span} 중 합계 ${time} 이상`,
  ],
  together: [
    (title: string, clauses: string[]) => `${title} with ${clauses.join(' and ')}`,
    (title: string, clauses: string[]) => `${clauses.join(', ')}일 때 ${title}`,
  ],
  severity: ['Severity', '중요도'],
  severityHint: [
    'An emergency overrides quiet hours, and is repeated until someone answers. ' +
      'A notice can wait for the morning brief.',
    '‘긴급’은 방해 금지 시간에도 보내고 응답할 때까지 반복합니다. ‘알림’은 아침 브리핑으로 봐도 되는 일입니다.',
  ],
  clause: [(number: number) => `Condition ${number}`, (number: number) => `조건 ${number}`],
  onlyWhile: ['Only while', '함께 맞아야 할 조건'],
  min: ['At least', '최소'],
  max: ['At most', '최대'],
  addClause: ['Add a condition', '조건 추가'],
  removeClause: ['Remove this condition', '이 조건 삭제'],
  within: ['Add the time up over (hours)', '합산 기간(시간)'],
  withinHint: [
    'Left empty, it must last unbroken.',
    '이 기간에 벗어난 시간을 모두 더합니다. 비워 두면 끊기지 않고 이어져야 알립니다.',
  ],
  metric: ['Metric', '항목'],
  above: ['Warn above', '상한'],
  below: ['Warn below', '하한'],
  period: ['Time of day', '시간대'],
  always: ['Day and night', '하루 종일'],
  duration: ['Lasting (minutes)', '지속 시간(분)'],
  hysteresis: ['Margin for the all-clear', '해제 여유 폭'],
  hysteresisHint: [
    'How far back inside the limit the value must come.',
    '기준 안쪽으로 이만큼 돌아와야 알림을 해제합니다.',
  ],
  coolDown: ['Quiet after an all-clear (minutes)', '해제 후 다시 알리지 않는 시간(분)'],
  note: ['Note in the advisory', '알림에 덧붙일 말'],
  limitsCross: ['“Warn above” must be higher than “Warn below”.', '상한은 하한보다 커야 합니다.'],
  marginTooWide: [
    'It could never clear. The margin for the all-clear must be under half the gap of the limits.',
    '이대로는 알림이 해제되지 않습니다. 해제 여유 폭을 상한과 하한 차이의 절반보다 작게 하세요.',
  ],
  cannotAddUp: [
    'It must last at least a minute, and less than the hours over which the time is added up.',
    '지속 시간은 1분 이상이고, 합산 기간보다 짧아야 합니다.',
  ],
  clauseCrosses: [
    'In a condition, “At least” cannot be higher than “At most”.',
    '조건의 최소는 최대보다 클 수 없습니다.',
  ],
  full: [
    (count: number) => `A zone can have ${count} rules. Delete one to make room.`,
    (count: number) => `규칙은 구역마다 ${count}개까지입니다. 더 넣으려면 하나를 삭제하세요.`,
  ],
  try: ['Try on history', '지난 기록으로 시험'],
  noHistory: ['There are no readings of this to try it on.', '시험해 볼 측정값이 없습니다.'],
  trial: [
    (count: number, readings: number) =>
      `It would have raised ${counted(count, 'advisory', 'advisories')} ` +
      `over ${counted(readings, 'reading')}.`,
    (count: number, readings: number) =>
      `지난 측정값 ${number(readings)}개에 적용해 보니 알림이 ${number(count)}번 울립니다.`,
  ],
  ongoing: ['still open', '지금도 계속'],
});
