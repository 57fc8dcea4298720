import type { Catalogue } from './catalogue';

/** Why the server would not or could not do something. */
export const requests: Catalogue = {
  'needs-role': {
    sent: ['this needs the role {_}, and the token has {_}'],
    words: [
      'Ask an admin for a token with a higher role.',
      '관리자에게 권한이 더 높은 토큰을 받아 주세요.',
    ],
  },
  'other-farm': {
    sent: ['this token is for the farm {farm}'],
    words: [
      'This token is for the farm “{farm}”. Sign in with one for this farm.',
      '‘{farm}’ 농장의 토큰입니다. 이 농장의 토큰으로 로그인하세요.',
    ],
  },
  'other-site': {
    sent: ['the Host or Origin header names another site'],
    words: [
      'The server does not answer under this address. Open the app by the server’s own.',
      '이 주소로는 접속할 수 없습니다. 서버의 원래 주소로 여세요.',
    ],
  },
  'too-fast': {
    sent: ['a caller may make {most} requests a second'],
    words: ['The limit is {most} requests a second.', '요청은 1초에 {most}번까지입니다.'],
    canRetry: true,
  },
  'disk-full': {
    sent: [
      'the disk is full ({error}): nothing new is taken until there is room',
      'cannot hold the upload: {error}',
    ],
    words: [
      'The server’s disk is full. Make room, as by emptying the trash, and try again.',
      '서버의 디스크가 가득 찼습니다. 휴지통을 비우는 등 공간을 만든 뒤 다시 시도하세요.',
    ],
    canRetry: true,
  },
  'not-running': {
    sent: [
      'NATS could not {error}',
      'no worker answered in time: are retrieve and generate running?',
      'no worker sent it: is the stage notify running?',
      'the lookup got no reply',
    ],
    words: [
      'A part of the server does not answer. Try again shortly, ' +
        'and restart smartfarm if it goes on.',
      '서버의 일부가 응답하지 않습니다. 잠시 뒤 다시 시도하고, 계속되면 smartfarm을 다시 시작하세요.',
    ],
    canRetry: true,
  },
  'too-many-questions': {
    sent: ['this farm has {most} questions waiting: ask again in a moment'],
    words: [
      'This farm has {most} questions waiting. Ask again in a moment.',
      '이 농장의 질문 {most}개가 대기 중입니다. 잠시 뒤 다시 물어보세요.',
    ],
    canRetry: true,
  },
  'no-speech-model': {
    sent: ['there is no speech model: set --speech-model'],
    words: [
      'The server has no speech model. Type the question, or have one set up.',
      '서버에 음성 인식 모델이 없습니다. 질문을 입력하거나 관리자에게 설치를 요청하세요.',
    ],
  },
  'too-many-clips': {
    sent: ['the model is unavailable: {}too many clips at once'],
    words: [
      'The server is busy with other spoken questions. Try again in a moment.',
      '서버가 다른 음성 질문을 처리하고 있습니다. 잠시 뒤 다시 시도하세요.',
    ],
    canRetry: true,
  },
  'model-failed': {
    sent: ['the model is unavailable: {error}', 'the model failed: {error}'],
    words: [
      'A model failed or did not answer. Try again shortly, and tell an admin if it goes on.',
      '모델에 오류가 났거나 응답이 없습니다. 잠시 뒤 다시 시도하고, 계속되면 관리자에게 알려 주세요.',
    ],
    canRetry: true,
  },
  'upload-broke-off': {
    sent: ['the upload broke off: {error}'],
    words: [
      'The upload broke off. Check your connection, and try again.',
      '올리는 중에 연결이 끊겼습니다. 네트워크를 확인하고 다시 시도하세요.',
    ],
    canRetry: true,
  },
  'name-taken': {
    sent: [
      'another file is already named {name}: rename this one, or say that it is to replace that',
    ],
    words: [
      'Another file is named “{name}”. Rename this one, or replace that.',
      '‘{name}’ 이름의 자료가 이미 있습니다. 이름을 바꾸거나 교체하세요.',
    ],
  },
  'name-too-long': {
    sent: ['the document name is longer than {error} bytes'],
    words: [
      'The file’s name is too long. Shorten it, or the names of its folders.',
      '파일 이름이 너무 깁니다. 파일이나 폴더 이름을 줄여 주세요.',
    ],
  },
  'not-stored-yet': {
    sent: ['its bytes are not stored, or not yet'],
    words: [
      'The file is not stored yet. Try again shortly.',
      '파일이 아직 저장되지 않았습니다. 잠시 뒤 다시 시도하세요.',
    ],
    canRetry: true,
  },
  'document-gone': {
    sent: [
      'the farm {_} has no document named {_}',
      'version {_} was replaced',
      'there is no such document',
      'its document was replaced or deleted',
      'there is no such passage: its document may have been replaced or deleted',
    ],
    words: [
      'The document was replaced or deleted. Look for it in the library or its trash.',
      '자료가 교체되었거나 삭제되었습니다. 자료실이나 휴지통을 확인하세요.',
    ],
  },
  'send-it-again': {
    sent: [
      'only its sender can send this message again',
      'it was too large to keep: upload the document again',
    ],
    words: [
      'It cannot be tried again from here. Send or upload it again.',
      '여기서는 다시 시도할 수 없습니다. 처음부터 다시 보내거나 올려 주세요.',
    ],
  },
  'no-zone': {
    sent: ['there is no zone {zone}'],
    words: [
      'There is no zone “{zone}”. Check the name, or add the zone.',
      '‘{zone}’ 구역이 없습니다. 이름을 확인하거나 구역을 추가하세요.',
    ],
  },
  'zone-changed': {
    sent: ['somebody else has changed or deleted the zone meanwhile: read it again'],
    words: [
      'Someone else has changed or deleted the zone meanwhile. Open it again, ' +
        'and repeat your change.',
      '그사이 다른 사람이 구역을 바꾸거나 삭제했습니다. 다시 열어 수정해 주세요.',
    ],
  },
  'already-done': {
    sent: [
      'the farm has no such edit, or it was undone already',
      'the trash holds no such version',
      'this document has not failed',
      'there is no such dead letter',
      'there is no advisory {_}',
      'there is no entry {_}',
      'there is no product {_}',
      'there is no recipient {_}',
      'there is no rule {_}',
      'there is no token {_}',
    ],
    words: [
      'It has been changed or removed meanwhile. Reload the page to see how it stands.',
      '그사이 바뀌었거나 지워졌습니다. 화면을 새로 고쳐 확인하세요.',
    ],
  },
  'label-not-read': {
    sent: ['{name} is not among the documents that have been read'],
    words: [
      '“{name}” has not been read yet. Wait until the library shows it as searchable.',
      '‘{name}’ 자료를 아직 읽지 못했습니다. 자료실에서 검색 가능이 될 때까지 기다려 주세요.',
    ],
    canRetry: true,
  },
  'bad-photo': {
    sent: ['{error}: send the photo as JPEG, PNG or WebP'],
    words: [
      'The photo cannot be read. Send it as JPEG, PNG or WebP.',
      '사진을 읽을 수 없습니다. JPEG, PNG, WebP 형식으로 보내 주세요.',
    ],
  },
  'photo-too-large': {
    sent: ['the photo is larger than {most} MiB'],
    words: [
      'The photo is larger than {most} MiB. Send a smaller one.',
      '사진이 {most} MiB보다 큽니다. 더 작은 사진을 보내 주세요.',
    ],
  },
  'too-many-points': {
    sent: ['that is more than {most} points: ask for a shorter time'],
    words: [
      'That is more than {most} points. Choose a shorter time.',
      '값이 {most}개를 넘습니다. 기간을 줄여 주세요.',
    ],
  },
};
