import { bilingual } from '../i18n/bilingual';
import { number } from '../i18n/format';

export const words = bilingual({
  title: ['Products', '약제 목록'],
  hint: [
    'A spray takes its intervals from here. One that is left empty is never guessed.',
    '방제 기록은 이 목록의 기간을 따릅니다. 비워 둔 기간은 짐작하지 않습니다.',
  ],
  add: ['Add product', '약제 추가'],
  editProduct: ['Edit product', '약제 수정'],
  none: ['No products yet', '아직 등록한 약제가 없습니다'],
  noneHint: [
    'Add what you spray, with the intervals on its label.',
    '쓰는 약제를 라벨에 적힌 기간과 함께 등록하세요.',
  ],
  missing: ['Sprayed, but not on the list:', '방제에 썼지만 목록에 없는 약제:'],
  name: ['Name', '약제 이름'],
  nameTaken: ['This product is on the list already.', '이미 목록에 있는 약제입니다.'],
  aliases: ['Other names', '다른 이름'],
  aliasesHint: ['Separated by commas.', '여러 개면 쉼표로 나눕니다.'],
  unknown: ['not known', '모름'],
  intervalsHint: [
    'Empty means not known. Enter 0 only if the label sets no wait.',
    '모르면 비워 두세요. 라벨에 제한이 없을 때만 0을 넣습니다.',
  ],
  days: [
    (days: number) => `${number(days, 2)}\u00a0${days === 1 ? 'day' : 'days'}`,
    (days: number) => `${number(days, 2)}일`,
  ],
  hours: [
    (hours: number) => `${number(hours, 2)}\u00a0h`,
    (hours: number) => `${number(hours, 2)}시간`,
  ],
  harvestInterval: [
    (length: string) => `Harvest interval: ${length}`,
    (length: string) => `안전사용기간: ${length}`,
  ],
  reentry: [(length: string) => `Re-entry: ${length}`, (length: string) => `출입 제한: ${length}`],
  otherCrops: [
    (length: string) => `other crops ${length}`,
    (length: string) => `그 밖의 작물 ${length}`,
  ],
  allCrops: ['All crops', '모든 작물'],
  byCrop: ['Harvest interval by crop', '작물별 안전사용기간'],
  crop: ['Crop', '작물'],
  cropDays: ['Days', '일수'],
  addCrop: ['Add a crop', '작물 추가'],
  removeCrop: ['Remove this crop', '이 작물 빼기'],
  readLabel: ['Read from a label', '라벨에서 읽어 오기'],
  label: ['Label', '라벨 자료'],
  chooseLabel: ['Choose a document…', '자료를 선택하세요'],
  noDocuments: ['Add the label to the library first.', '먼저 자료실에 라벨 파일을 올려 주세요.'],
  stated: ['Intervals that it states', '라벨에 적힌 기간'],
  noneStated: [
    'No interval was found in it. Read the label yourself, and type them in.',
    '이 자료에서 기간을 찾지 못했습니다. 라벨을 직접 보고 입력해 주세요.',
  ],
  statedHint: [
    'Check each against its quote. Nothing counts until you save.',
    '인용한 문장과 맞는지 확인하세요. 저장해야 적용됩니다.',
  ],
  take: ['Use this', '이 값 쓰기'],
  taken: ['In the form', '입력됨'],
  saved: ['Product saved', '약제를 저장했습니다'],
  deleteProduct: ['Delete product', '약제 삭제'],
  deleteMessage: [
    (name: string) => `The sprays of “${name}” stay in the journal, but lose these intervals.`,
    (name: string) => `‘${name}’ 방제 기록은 일지에 남지만, 이 기간은 더 이상 적용되지 않습니다.`,
  ],
});
