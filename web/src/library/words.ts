import { bilingual, vocabulary } from '../i18n/bilingual';
import { counted, number } from '../i18n/format';

export const states = vocabulary({
  searchable: ['Searchable', '검색 가능'],
  processing: ['Processing', '처리 중'],
  queued: ['Queued', '대기 중'],
  failed: ['Failed', '실패'],
});

export const stages = vocabulary({
  partition: ['Read', '읽기'],
  index: ['Keywords', '키워드'],
  embed: ['Vectors', '의미 분석'],
  extract: ['Graph', '관계도'],
});

export const words = bilingual({
  title: ['Library', '자료실'],
  summary: [
    (documents: number, passages: number) =>
      `${counted(documents, 'document')} · ${counted(passages, 'passage')}`,
    (documents: number, passages: number) =>
      `자료 ${number(documents)}개 · 문단 ${number(passages)}개`,
  ],
  drop: ['Drop manuals or folders here', '자료나 폴더를 여기에 끌어다 놓으세요'],
  add: ['Add your manuals', '재배 자료를 올려 주세요'],
  formats: [
    'PDF, HWP, Word, PowerPoint, Excel, RTF, text and photos',
    'PDF, 한글(HWP), 워드, 파워포인트, 엑셀, RTF, 텍스트, 사진',
  ],
  chooseFiles: ['Choose files', '파일 선택'],
  chooseFolder: ['Choose a folder', '폴더 선택'],
  uploads: ['Uploads', '올리는 중'],
  waiting: [
    (count: number) => `${number(count)} more waiting`,
    (count: number) => `${number(count)}개 더 대기 중`,
  ],
  cancelWaiting: ['Cancel these', '대기 취소'],
  dismiss: ['Dismiss', '지우기'],
  documents: ['Documents', '자료 목록'],
  filter: ['Find by name', '이름으로 찾기'],
  state: ['State', '상태'],
  empty: ['No documents yet', '아직 자료가 없습니다'],
  emptyHint: [
    'Questions are answered from what is added here.',
    '여기에 올린 자료에서 질문의 답을 찾습니다.',
  ],
  noMatch: ['No document matches', '조건에 맞는 자료가 없습니다'],
  passages: [
    (count: number) => counted(count, 'passage'),
    (count: number) => `문단 ${number(count)}개`,
  ],
  warnings: [
    (count: number) => counted(count, 'warning'),
    (count: number) => `참고 사항 ${count}건`,
  ],
  unreadable: ['This file could not be processed.', '이 파일은 처리하지 못했습니다.'],
  chooseAnother: ['Choose another file', '다른 파일 선택'],
  earlierVersion: [
    'The earlier version still answers questions.',
    '그동안은 이전 파일로 답합니다.',
  ],
  download: ['Download', '내려받기'],
  downloadFailed: ['Download the file that failed', '실패한 파일 내려받기'],
  replace: ['Replace', '새 파일로 교체'],
  deleteTitle: ['Delete document', '자료 삭제'],
  deleteMessage: [
    (name: string) => `“${name}” will no longer be cited. It stays in the trash for 30 days.`,
    (name: string) =>
      `‘${name}’ 자료는 답변에 더는 쓰이지 않습니다. 휴지통에 30일 동안 보관합니다.`,
  ],
  noRoomMessage: [
    (name: string) => `The disk is too full for the trash. Erase “${name}”? This cannot be undone.`,
    (name: string) =>
      `디스크가 가득 차서 휴지통에 넣을 수 없습니다. ‘${name}’ 자료를 완전히 지울까요? 되돌릴 수 없습니다.`,
  ],
  deleted: [
    (name: string) => `Deleted “${name}”`,
    (name: string) => `‘${name}’ 자료를 삭제했습니다`,
  ],
  replaced: [
    (name: string) => `Replaced “${name}”`,
    (name: string) => `‘${name}’ 자료를 교체했습니다`,
  ],
  restored: [
    (name: string) => `Restored “${name}”`,
    (name: string) => `‘${name}’ 자료를 복원했습니다`,
  ],
  taken: ['Another file has this name', '같은 이름의 다른 자료가 있습니다'],
  takenHint: [
    'Keep both gives the new file a number. Replace moves the old one to the trash.',
    '둘 다 보관하면 새 파일 이름에 번호를 붙입니다. 교체하면 기존 자료는 휴지통으로 갑니다.',
  ],
  allTaken: [
    (count: number) => `All ${number(count)} files`,
    (count: number) => `파일 ${number(count)}개 모두`,
  ],
  keepBoth: ['Keep both', '둘 다 보관'],
  replaceIt: ['Replace', '교체'],
  keptAs: [
    (name: string) => `Added as “${name}”`,
    (name: string) => `‘${name}’ 이름으로 올렸습니다`,
  ],
  trash: ['Trash', '휴지통'],
  trashHint: [
    'Deleted and replaced files stay for 30 days, the last 5 of each name. ' +
      'Restoring one moves the file that now has its name here.',
    '삭제하거나 교체한 파일을 이름마다 최근 5개까지 30일 동안 보관합니다. ' +
      '복원하면 지금 그 이름을 쓰는 파일이 휴지통으로 옵니다.',
  ],
  restore: ['Restore', '복원'],
  erase: ['Delete for good', '영구 삭제'],
  eraseMessage: [
    (name: string) => `This version of “${name}” will be erased. This cannot be undone.`,
    (name: string) => `휴지통에 있는 ‘${name}’ 파일을 완전히 지웁니다. 되돌릴 수 없습니다.`,
  ],
  erased: ['Deleted for good', '영구 삭제했습니다'],
});
