import { bilingual, vocabulary } from '../i18n/bilingual';
import { counted, number } from '../i18n/format';

/** Each predicate as seen from its object. */
export const inversePredicates = vocabulary({
  CAUSES: ['is caused by', '원인'],
  TREATED_BY: ['treats', '방제 대상'],
  REQUIRES: ['is required by', '필요로 하는 것'],
  SUSCEPTIBLE_TO: ['attacks', '피해 작물'],
  AFFECTS: ['is affected by', '영향을 주는 것'],
  APPLIED_TO: ['receives', '적용하는 것'],
  PART_OF: ['includes', '포함'],
});

/** `CAUSES`, for a cause that is harmless in itself. */
export const causesAtLevel = vocabulary({
  too_little: ['too little causes', '부족하면 유발'],
  too_much: ['too much causes', '과다하면 유발'],
});

export const words = bilingual({
  title: ['Graph', '관계도'],
  search: ['Find a crop or pest', '작물, 병해충 찾기'],
  type: ['Type', '종류'],
  allTypes: ['All types', '모든 종류'],
  results: ['Search results', '검색 결과'],
  shownOf: [
    (shown: number, all: number) =>
      shown === all ? `${number(all)} found` : `${number(shown)} of ${number(all)}`,
    (shown: number, all: number) =>
      shown === all ? `모두 ${number(all)}개` : `${number(all)}개 중 ${number(shown)}개`,
  ],
  shownOfMany: [
    (shown: number) => `The first ${number(shown)} of very many. Type a name or choose a type.`,
    (shown: number) =>
      `항목이 많아 ${number(shown)}개만 보입니다. 이름을 입력하거나 종류를 고르세요.`,
  ],
  listAll: ['Show all', '모두 보기'],
  showFewer: ['Show fewer', '접기'],
  noMatch: ['Nothing by that name is in the manuals.', '자료에 그런 이름이 없습니다.'],
  empty: ['The graph is empty', '관계도가 비어 있습니다'],
  emptyHint: [
    'It is drawn from the manuals in the library.',
    '자료실에 자료를 올리면 자동으로 그려집니다.',
  ],
  unknown: ['This is no longer in the graph.', '관계도에 없는 항목입니다.'],
  view: ['View', '보기 방식'],
  map: ['Map', '그림'],
  list: ['List', '목록'],
  shownTypes: ['Types shown', '표시할 종류'],
  mapLabel: [
    (count: number) => `Map of ${counted(count, 'thing')}. The list of relations says the same.`,
    (count: number) => `항목 ${count}개의 관계도. 같은 내용이 관계 목록에 있습니다.`,
  ],
  mapHint: [
    'A dot expands; a line shows its evidence.',
    '점을 누르면 펼쳐지고, 선을 누르면 근거가 나옵니다.',
  ],
  showAll: [(count: number) => `Show ${count} more`, (count: number) => `${count}개 더 표시`],
  zoomIn: ['Zoom in', '확대'],
  zoomOut: ['Zoom out', '축소'],
  fit: ['Fit to view', '전체 보기'],
  collapse: ['Keep only the selected one', '선택한 항목만 남기기'],
  mentions: [
    (count: number) => counted(count, 'mention'),
    (count: number) => `${number(count)}번 언급`,
  ],
  relation: [
    (subject: string, predicate: string, object: string) => `${subject} ${predicate} ${object}`,
    (subject: string, predicate: string, object: string) => `${predicate}: ${subject} → ${object}`,
  ],
  tooLittle: [(name: string) => `too little ${name}`, (name: string) => `${name} 부족`],
  tooMuch: [(name: string) => `too much ${name}`, (name: string) => `${name} 과다`],
  outgoing: [
    (subject: string, predicate: string) => `${subject} ${predicate}`,
    (subject: string, predicate: string) => `${subject} 시 ${predicate}`,
  ],
  truncated: [
    (name: string) => `“${name}” may have more relations, less sure than those shown.`,
    (name: string) => `‘${name}’ 항목에는 표시된 것보다 신뢰도가 낮은 관계가 더 있을 수 있습니다.`,
  ],
  noRelations: ['No relations of the types shown.', '표시할 관계가 없습니다.'],
  evidence: ['Evidence', '근거'],
  noEvidence: ['No passage is available for this.', '보여 드릴 근거 문단이 없습니다.'],
  confidence: [
    (percent: number) => `Confidence ${percent}%`,
    (percent: number) => `신뢰도 ${percent}%`,
  ],
  merge: ['Merge', '합치기'],
  mergeTitle: ['Merge a duplicate', '같은 항목 합치기'],
  mergeHint: [
    (name: string) => `Find what “${name}” is another name for.`,
    (name: string) => `‘${name}’ 항목과 같은 뜻인 항목을 찾아 고르세요.`,
  ],
  mergeEffect: [
    (name: string, into: string) =>
      `From now on “${name}” will mean “${into}”, in the graph and in questions. ` +
      `You can undo this.`,
    (name: string, into: string) =>
      `앞으로 관계도와 질문에서 ‘${name}’ 항목을 ‘${into}’ 항목과 같은 것으로 봅니다. 나중에 되돌릴 수 있습니다.`,
  ],
  merged: [
    'Merged. The graph follows in a few seconds.',
    '합쳤습니다. 잠시 뒤 관계도에 반영됩니다.',
  ],
  unlink: ['Remove this relation', '이 관계 삭제'],
  unlinkHint: [
    'If this relation is wrong, remove it from the graph and from answers. You can undo this.',
    '잘못된 관계라면 삭제하세요. 관계도와 답변에서 빠지며, 나중에 되돌릴 수 있습니다.',
  ],
  unlinksBothLevels: [
    'It goes for both too little and too much.',
    '부족과 과다 모두에서 빠집니다.',
  ],
  unlinked: ['Relation removed', '관계를 삭제했습니다'],
  undone: ['Undone. The graph follows shortly.', '되돌렸습니다. 잠시 뒤 관계도에 반영됩니다.'],
  edits: ['Edits', '수정 내역'],
  editsHint: [
    'What this farm has changed in the graph, the newest first.',
    '이 농장에서 관계도를 고친 내역입니다. 최근 것이 위에 있습니다.',
  ],
  mergeEdit: [
    (name: string, into: string) => `Merged “${name}” into “${into}”`,
    (name: string, into: string) => `‘${name}’ 항목을 ‘${into}’ 항목에 합침`,
  ],
  unlinkEdit: [
    (relation: string) => `Removed “${relation}”`,
    (relation: string) => `‘${relation}’ 관계를 삭제함`,
  ],
  splitEdit: [
    (name: string) => `Made “${name}” a thing of its own`,
    (name: string) => `‘${name}’ 이름을 별도 항목으로 나눔`,
  ],
  addEdit: [
    (names: string, type: string) => `Added “${names}” (${type})`,
    (names: string, type: string) => `‘${names}’ 이름을 추가함 (${type})`,
  ],
});
