import { bilingual } from '../i18n/bilingual';

export const words = bilingual({
  title: ['Today', '오늘'],
  empty: ['Nothing to tell yet', '아직 전할 내용이 없습니다'],
  emptyHint: [
    'The brief appears here once the farm has a zone.',
    '농장에 구역이 생기면 여기에 브리핑이 나옵니다.',
  ],
});
