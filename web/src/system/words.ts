import { bilingual, vocabulary } from '../i18n/bilingual';

export const stages = vocabulary({
  bucket: ['Follow buckets', '저장소 동기화'],
  intake: ['Receive files', '자료 접수'],
  partition: ['Read files', '자료 읽기'],
  embed: ['Make vectors', '의미 분석'],
  extract: ['Find relations', '관계 추출'],
  enrich: ['Enrich with models', 'AI 보강'],
  index: ['Index', '색인'],
  retrieve: ['Find passages', '근거 찾기'],
  generate: ['Write answers', '답변 작성'],
  measure: ['Store readings', '측정값 저장'],
  advise: ['Watch rules', '알림 판단'],
  notify: ['Send alarms', '알림 발송'],
  mqtt: ['Talk to devices', '기기 연결'],
});

export const modelRoles = vocabulary({
  embed: ['Meaning search', '의미 검색'],
  image: ['Photo search', '사진 검색'],
  rerank: ['Reranking', '순위 조정'],
  generate: ['Answers', '답변 작성'],
  extract: ['Relations', '관계 추출'],
  vision: ['Picture descriptions', '그림 설명'],
});

export const roleHints = vocabulary({
  read: ['Asks questions and sees everything.', '질문하고 모든 화면을 볼 수 있습니다.'],
  write: ['Also changes documents, zones and rules.', '자료, 구역, 규칙도 바꿀 수 있습니다.'],
  sensor: ['Only sends readings.', '측정값만 보낼 수 있습니다.'],
  admin: [
    'Does everything, and manages tokens and recipients.',
    '토큰과 수신자 관리를 포함해 모든 일을 할 수 있습니다.',
  ],
});

export const words = bilingual({
  title: ['System', '시스템'],
  documents: ['Documents', '검색 가능한 자료'],
  passages: ['Passages', '문단'],
  waiting: ['Work waiting', '대기 중인 작업'],
  stages: ['Stages', '처리 단계'],
  stagesHint: ['These count the work of all farms.', '모든 농장의 작업을 합한 수치입니다.'],
  stage: ['Stage', '단계'],
  backlog: ['Backlog', '대기'],
  rate: ['Per minute', '분당 처리'],
  handled: ['Handled', '누적'],
  models: ['Models in use', '사용 중인 모델'],
  unused: ['Not in use', '사용 안 함'],
  deadLetters: ['Dead letters', '실패한 작업'],
  deadLettersHint: [
    'Messages that could not be handled.',
    '처리하지 못하고 따로 보관한 메시지입니다.',
  ],
  noDeadLetters: ['Nothing has failed.', '실패한 작업이 없습니다.'],
  retried: ['Sent again', '다시 보냈습니다'],
  discard: ['Discard', '버리기'],
  discardMessage: [
    'This message will be erased, and cannot be tried again.',
    '이 메시지를 버리면 다시 시도할 수 없습니다.',
  ],
  previous: ['Previous', '이전'],
  next: ['Next', '다음'],
  rejectedReadings: ['Rejected readings', '읽지 못한 측정값'],
  tokens: ['Access tokens', '접속 토큰'],
  tokensHint: [
    'Each gives one person or device a role on this farm.',
    '사람이나 기기마다 이 농장의 권한을 나눠 줍니다.',
  ],
  isOpen: [
    'This system is open: anyone who can reach it is an admin.',
    '지금은 접속할 수 있는 누구나 관리자 권한을 갖습니다.',
  ],
  closesSystem: [
    'The first token closes the system. From then on every person, device and command needs ' +
      'a token, on every farm. This one will be an admin token for this farm, and you will be ' +
      'signed in with it.',
    '첫 토큰을 만들면 시스템이 잠깁니다. 그 뒤로는 모든 농장에서 사람, 기기, 명령마다 토큰이 필요합니다. ' +
      '첫 토큰은 이 농장의 관리자 토큰이며, 이 기기는 그 토큰으로 로그인됩니다.',
  ],
  newToken: ['New token', '토큰 만들기'],
  create: ['Create token', '만들기'],
  name: ['Name', '이름'],
  nameHint: [
    'Optional. Lower-case letters, digits, - and _.',
    '선택 사항입니다. 영문 소문자, 숫자, -, _만 쓸 수 있습니다.',
  ],
  role: ['Role', '권한'],
  yourToken: ['Your new token', '새 토큰'],
  shownOnce: [
    'Copy it now. It is shown only this once.',
    '지금 복사해 두세요. 이 창을 닫으면 다시 볼 수 없습니다.',
  ],
  copy: ['Copy', '복사'],
  copied: ['Copied', '복사됨'],
  revoke: ['Revoke', '폐기'],
  revoked: ['Revoked', '폐기됨'],
  yours: ['Yours', '내 토큰'],
  revokesOwn: [
    'You are signed in with this token. You will be signed out, and need another to get back in.',
    '지금 로그인에 쓰는 토큰입니다. 폐기하면 로그아웃되고, 다른 토큰이 있어야 다시 들어올 수 있습니다.',
  ],
  revokesLastAdmin: [
    'This is your own token, and the farm’s last admin token. Without it, only someone at the ' +
      'server can make another. Make a new admin token first.',
    '지금 로그인에 쓰는 토큰이자 이 농장의 마지막 관리자 토큰입니다. 폐기하면 서버에서 직접 ' +
      '명령을 실행해야만 새 토큰을 만들 수 있습니다. 먼저 관리자 토큰을 하나 더 만드세요.',
  ],
  acceptsLockOut: ['Leave this farm with no admin', '관리자 없이 두어도 괜찮습니다'],
  revokeMessage: [
    (name: string) => `Whoever uses “${name}” loses access at once.`,
    (name: string) => `‘${name}’ 토큰은 바로 쓸 수 없게 됩니다.`,
  ],
});
