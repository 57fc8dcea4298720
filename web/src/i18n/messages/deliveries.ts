import type { Catalogue } from './catalogue';

/** Why a message, a heartbeat or a request for the forecast did not get through. */
export const deliveries: Catalogue = {
  'chat-unknown': {
    sent: [
      'the server answered {_}{}: {}chat not found',
      'the server answered {_}{}: {}upgraded to a supergroup',
    ],
    words: [
      'Telegram does not know this chat. Write to the bot once, and check the chat ID.',
      '텔레그램 대화방을 찾지 못했습니다. 봇에게 먼저 말을 건 뒤 채팅 ID를 확인하세요.',
    ],
  },
  'bot-blocked': {
    sent: [
      'the server answered {_}{}: {}bot was blocked',
      'the server answered {_}{}: {}bot was kicked',
    ],
    words: [
      'The bot was blocked or removed. Let it into the chat again.',
      '봇이 차단되었거나 대화방에서 나갔습니다. 봇을 다시 추가하세요.',
    ],
  },
  'server-refused': {
    sent: ['the server answered {status}{} {_}', 'the server answered {status}'],
    words: [
      'The server answered {status}. Check the address and any token.',
      '상대 서버가 {status} 오류로 답했습니다. 주소와 토큰을 확인하세요.',
    ],
    canRetry: true,
  },
  'server-unreachable': {
    sent: [
      'the server cannot be reached',
      'the server did not answer in time',
      'the mail server cannot be reached',
      'the mail server did not answer in time',
    ],
    words: [
      'The server cannot be reached. Check the address and the internet connection.',
      '상대 서버에 연결할 수 없습니다. 주소와 인터넷 연결을 확인하세요.',
    ],
    canRetry: true,
  },
  'server-unknown': {
    sent: ["the server's name is not found"],
    words: [
      'The server’s name is not found. Check its spelling and the internet connection.',
      '서버 이름을 찾을 수 없습니다. 주소의 철자와 인터넷 연결을 확인하세요.',
    ],
    canRetry: true,
  },
  'server-untrusted': {
    sent: [
      "the server's certificate is not trusted",
      'TLS with the mail server failed',
      'the mail server offers no STARTTLS, or no way to sign in',
    ],
    words: [
      'No secure connection could be made. Check the address, ' +
        'its port and the server’s certificate.',
      '보안 연결을 맺지 못했습니다. 주소와 포트, 서버 인증서를 확인하세요.',
    ],
  },
  'mail-refused': {
    sent: ['the mail server answered {status}'],
    words: [
      'The mail server answered {status}. Check the account, its password and the addresses.',
      '메일 서버가 {status} 오류로 답했습니다. 계정, 비밀번호, 메일 주소를 확인하세요.',
    ],
    canRetry: true,
  },
  'subscription-ended': {
    sent: [
      'the subscription has ended: subscribe again on that phone',
      'the farm has no push key: subscribe again',
    ],
    words: [
      'The subscription has ended. Subscribe again on that phone.',
      '알림 구독이 끝났습니다. 그 휴대폰에서 다시 구독하세요.',
    ],
  },
  'heartbeat-held': {
    sent: ['it is held back, since the stage {stage} has stalled'],
    words: [
      'It is held back, since the stage “{stage}” has stalled. Look under System.',
      '‘{stage}’ 단계가 멈춰 신호를 보내지 않고 있습니다. 시스템 화면을 확인하세요.',
    ],
  },
  'no-position': {
    sent: ['the zone has no position, and none was sent in the last day'],
    words: [
      'The zone has no position. Give it a latitude and longitude.',
      '구역의 위치가 없습니다. 위도와 경도를 넣어 주세요.',
    ],
  },
  'no-forecast': {
    sent: [
      'the reply is no forecast',
      'the forecast has no temperature for the next three days',
      'a forecast is in °C, not {error}',
    ],
    words: [
      'The reply is not a usable forecast. Check the forecast server’s address.',
      '쓸 수 있는 예보를 받지 못했습니다. 예보 서버 주소를 확인하세요.',
    ],
  },
};
