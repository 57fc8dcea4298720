import { bilingual } from '../i18n/bilingual';
import { counted, number } from '../i18n/format';

export const words = bilingual({
  title: ['Devices', '장치'],
  waiting: [
    (count: number) => `${counted(count, 'new device')} to confirm`,
    (count: number) => `확인할 새 장치 ${number(count)}개`,
  ],
  unplaced: [
    (count: number) => `Nothing is stored from ${counted(count, 'device')} with no zone.`,
    (count: number) => `구역이 없는 장치 ${number(count)}개의 값은 저장되지 않고 있습니다.`,
  ],
  none: ['No devices yet', '아직 장치가 없습니다'],
  noneHint: [
    'A sensor or gateway appears here when it first sends something.',
    '센서나 게이트웨이가 처음 값을 보내오면 여기에 나타납니다.',
  ],
  unconfirmed: ['New devices', '새 장치'],
  unconfirmedHint: [
    'Check that each value is read as what it is. A device with a zone is stored already.',
    '값을 제대로 읽고 있는지 확인해 주세요. 구역이 있는 장치의 값은 이미 저장되고 있습니다.',
  ],
  confirmed: ['Confirmed devices', '확인한 장치'],
  noZone: ['No zone', '구역 없음'],
  heard: [(time: string) => `Last heard ${time}`, (time: string) => `마지막 수신: ${time}`],
  others: [(count: number) => `${count} more`, (count: number) => `외 ${count}개`],
  hasDoubt: ['Has a question', '확인할 값 있음'],
  problem: ['Its last message could not be read.', '마지막 메시지를 읽지 못했습니다.'],
  review: ['Review', '살펴보기'],
  details: ['Details', '자세히'],
  payload: ['Last message', '마지막 메시지'],
  zone: ['Zone', '구역'],
  chooseZone: ['Choose a zone', '구역 선택'],
  zoneHint: [
    'Its readings are stored once it has a zone.',
    '구역을 정하면 그때부터 값을 저장합니다.',
  ],
  columns: ['What its values mean', '값의 의미'],
  columnsHint: [
    'A change applies to this device only, and also to what it has sent before.',
    '바꾼 내용은 이 장치에만 적용되고, 이 장치가 전에 보낸 값에도 적용됩니다.',
  ],
  noColumns: ['No value has been read from it yet.', '아직 읽어 낸 값이 없습니다.'],
  latest: [(value: string) => `Latest: ${value}`, (value: string) => `최근 값: ${value}`],
  latestBefore: [
    (value: string) => `Before this change: ${value}`,
    (value: string) => `바꾸기 전: ${value}`,
  ],
  ignored: ['Ignored', '무시함'],
  ownName: ['Kept under its own name', '이름 그대로 저장'],
  confirm: ['Confirm', '확인'],
  saved: ['Device saved', '장치를 저장했습니다'],
  forget: ['Forget', '설정 지우기'],
  forgetTitle: ['Forget device', '장치 설정 지우기'],
  forgetMessage: [
    (id: string) => `What you chose for “${id}” is forgotten, and it counts as new again.`,
    (id: string) => `‘${id}’ 장치에 정해 둔 내용을 지웁니다. 다시 새 장치로 취급합니다.`,
  ],
  forgetTopic: [
    'Its readings are no longer stored or watched until it has a zone again.',
    '구역을 다시 정할 때까지 이 장치의 값은 저장하지도 감시하지도 않습니다.',
  ],
});
