import { ApiError } from '../api/http';
import { bilingual } from './bilingual';
import { explain } from './messages/explain';

export const common = bilingual({
  cancel: ['Cancel', '취소'],
  close: ['Close', '닫기'],
  done: ['Done', '완료'],
  undo: ['Undo', '되돌리기'],
  save: ['Save', '저장'],
  edit: ['Edit', '수정'],
  delete: ['Delete', '삭제'],
  retry: ['Try again', '다시 시도'],
  loading: ['Loading…', '불러오는 중…'],
  all: ['All', '전체'],
  none: ['Not set', '설정 안 함'],
  unchanged: ['Unchanged if left empty', '비워 두면 그대로 유지'],
  failingSince: [(time: string) => `Failing since ${time}:`, (time: string) => `${time}부터 실패:`],
  more: ['More settings', '세부 설정'],
  details: ['Details, in the server’s words', '자세한 내용(영어 원문)'],
  showMore: ['Show more', '더 보기'],
  simulated: ['Simulated', '모의 데이터'],
  page: [(page: number) => `p. ${page}`, (page: number) => `${page}쪽`],
});

const failures = bilingual({
  unreachable: [
    'The server cannot be reached. Check your connection.',
    '서버에 연결할 수 없습니다. 네트워크를 확인해 주세요.',
  ],
  unauthorized: [
    'This token is not valid, or has been revoked.',
    '올바르지 않거나 폐기된 토큰입니다.',
  ],
  forbidden: ['Your token does not allow this.', '이 토큰에는 권한이 없습니다.'],
  missing: ['This is no longer there.', '찾을 수 없습니다.'],
  tooLarge: ['This is too large.', '용량이 너무 큽니다.'],
  busy: ['Too many requests. Wait a moment.', '요청이 너무 많습니다. 잠시 뒤에 다시 해 주세요.'],
  refused: ['That was not accepted.', '요청을 처리할 수 없습니다.'],
  broken: ['Something went wrong.', '문제가 생겼습니다.'],
});

const BY_STATUS: Record<number, keyof typeof failures> = {
  0: 'unreachable',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'missing',
  413: 'tooLarge',
  429: 'busy',
};

interface ErrorWords {
  summary: string;
  /** What went wrong and what to do next. */
  advice: string;
  /** In English. */
  detail: string;
  canRetry: boolean;
}

export function explainError(error: unknown): ErrorWords {
  const sent = error instanceof Error ? error.message : '';
  if (!(error instanceof ApiError))
    return { summary: failures.broken, advice: '', detail: sent, canRetry: true };
  const { status } = error;
  const summary = failures[BY_STATUS[status] ?? (status < 500 ? 'refused' : 'broken')];
  // What the server has refused, it will refuse again.
  const canRetry = status < 400 || status >= 500 || status === 408 || status === 429;
  if (status === 401 || !sent) return { summary, advice: '', detail: '', canRetry };
  const { code, text, ...rest } = explain(sent);
  return { summary, advice: text, ...rest, ...(code === 'unknown' && { canRetry }) };
}
