// The server's identifiers, as people say them.

import { vocabulary } from './bilingual';

export const roles = vocabulary({
  read: ['Read', '보기'],
  write: ['Write', '편집'],
  sensor: ['Sensor', '센서'],
  admin: ['Admin', '관리자'],
});

/** The least first. */
export const severities = vocabulary({
  notice: ['Notice', '알림'],
  warning: ['Warning', '주의'],
  emergency: ['Emergency', '긴급'],
});

export const reactions = vocabulary({
  acknowledge: ['Acknowledge', '확인'],
  snooze: ['Snooze 1 hour', '1시간 뒤 다시'],
});

export const entityTypes = vocabulary({
  Crop: ['Crop', '작물'],
  Disease: ['Disease', '병해'],
  Pest: ['Pest', '해충'],
  NaturalEnemy: ['Natural enemy', '천적'],
  Environment: ['Environment', '환경'],
  Nutrient: ['Nutrient', '양분'],
  Stage: ['Growth stage', '생육 단계'],
  Practice: ['Practice', '농작업'],
  Category: ['Category', '분류'],
  Concept: ['Concept', '개념'],
});

export const predicates = vocabulary({
  CAUSES: ['causes', '유발'],
  TREATED_BY: ['is treated by', '방제·대책'],
  REQUIRES: ['requires', '필요'],
  SUSCEPTIBLE_TO: ['is susceptible to', '걸리기 쉬움'],
  AFFECTS: ['affects', '영향'],
  APPLIED_TO: ['is applied to', '적용'],
  PART_OF: ['is part of', '속함'],
  MENTIONED_WITH: ['is mentioned with', '함께 언급'],
});

/** The parts that take a hand in an answer. */
export const answerParts = vocabulary({
  dense: ['Meaning search', '의미 검색'],
  sparse: ['Keyword search', '키워드 검색'],
  graph: ['Graph search', '관계 검색'],
  walk: ['Graph walk', '관계 탐색'],
  rerank: ['Reranking', '순위 조정'],
  retrieve: ['Finding passages', '근거 찾기'],
  image: ['Photo search', '사진 검색'],
  llm: ['Language model', '언어 모델'],
  total: ['Total', '전체'],
});

export const crops = vocabulary({
  tomato: ['Tomato', '토마토'],
  'cherry tomato': ['Cherry tomato', '방울토마토'],
  strawberry: ['Strawberry', '딸기'],
  cucumber: ['Cucumber', '오이'],
  'sweet pepper': ['Sweet pepper', '파프리카'],
  pepper: ['Chili pepper', '고추'],
  lettuce: ['Lettuce', '상추'],
  eggplant: ['Eggplant', '가지'],
  melon: ['Melon', '멜론'],
  'oriental melon': ['Oriental melon', '참외'],
  watermelon: ['Watermelon', '수박'],
  zucchini: ['Zucchini', '애호박'],
  spinach: ['Spinach', '시금치'],
});

export const growthStages = vocabulary({
  germination: ['Germination', '발아기'],
  seedling: ['Seedling', '육묘기'],
  establishment: ['Establishment', '활착기'],
  'vegetative growth': ['Vegetative growth', '영양 생장기'],
  'flower initiation': ['Flower initiation', '꽃눈 분화기'],
  flowering: ['Flowering', '개화기'],
  'fruit set': ['Fruit set', '착과기'],
  'fruit enlargement': ['Fruit enlargement', '과실 비대기'],
  ripening: ['Ripening', '성숙기'],
  harvest: ['Harvest', '수확기'],
  dormancy: ['Dormancy', '휴면기'],
});

/** A crop that is typed by its translated name is stored by its id, so that it translates back. */
export function cropId(typed: string): string | null {
  return crops.ids.find((id) => crops.name(id) === typed.trim()) ?? (typed.trim() || null);
}
