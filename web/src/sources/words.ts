import { bilingual } from '../i18n/bilingual';

export const words = bilingual({
  view: ['View', '보기 방식'],
  original: ['Page', '원본'],
  text: ['Text', '텍스트'],
  download: ['Download the original', '원본 내려받기'],
  previous: ['Previous page', '이전 쪽'],
  next: ['Next page', '다음 쪽'],
  zoomIn: ['Zoom in', '확대'],
  zoomOut: ['Zoom out', '축소'],
  backToPassage: ['Back to the passage', '인용한 곳으로'],
  continuesOn: [
    (page: number) => `Continues on page ${page}`,
    (page: number) => `${page}쪽에 이어짐`,
  ],
  beginsOn: [(page: number) => `Begins on page ${page}`, (page: number) => `${page}쪽에서 시작`],
  pageOf: [
    (page: number, pages: number) => `Page ${page} of ${pages}`,
    (page: number, pages: number) => `${pages}쪽 중 ${page}쪽`,
  ],
  unmarked: [
    'The passage could not be marked on this page, which may be a scan. See it under Text.',
    '스캔한 문서 등에서는 인용한 곳을 표시할 수 없습니다. ‘텍스트’에서 확인해 주세요.',
  ],
  gone: [
    'This document has since been replaced or deleted. This is the passage as it was cited.',
    '이 자료는 교체되었거나 삭제되었습니다. 인용 당시의 내용입니다.',
  ],
  picture: ['Picture from the document', '자료에 실린 그림'],
  noPicture: ['The picture cannot be shown.', '그림을 불러오지 못했습니다.'],
  described: ['A model’s description, which may be wrong:', 'AI가 쓴 설명이라 틀릴 수 있습니다:'],
});
