import type { Catalogue } from './catalogue';

/** Why what was typed into a form, or imported into the journal, was refused. */
export const forms: Catalogue = {
  'bad-id': {
    sent: ['{text} is not a {_} id: use 1 to 64 of a-z, 0-9, - and _'],
    words: [
      '“{text}” cannot be an ID. Use up to 64 lower-case letters, digits, - and _.',
      '‘{text}’ 값은 ID로 쓸 수 없습니다. 영문 소문자, 숫자, -, _로 64자까지 쓰세요.',
    ],
  },
  'reserved-name': {
    sent: ["the name {name} is the system's own", '{name} stands for the whole farm in advisories'],
    words: [
      'The name “{name}” is reserved. Choose another.',
      '‘{name}’ 이름은 시스템이 씁니다. 다른 이름을 쓰세요.',
    ],
  },
  'bad-time-zone': {
    sent: ['{text} is not a time zone such as Asia/Seoul'],
    words: [
      '“{text}” is not a time zone. Write one such as Asia/Seoul.',
      '‘{text}’ 시간대는 없습니다. Asia/Seoul처럼 적어 주세요.',
    ],
  },
  'bad-position': {
    sent: ['give both a latitude from -90 to 90 and a longitude from -180 to 180'],
    words: [
      'Give both a latitude from -90 to 90 and a longitude from -180 to 180.',
      '위도(-90~90)와 경도(-180~180)를 모두 넣어 주세요.',
    ],
  },
  'bad-area': {
    sent: ['`area_m2` is above 0, and at most 100 km²'],
    words: [
      'Give an area above 0, and of at most 100 km².',
      '면적은 0보다 크고 100 km² 이하로 넣어 주세요.',
    ],
  },
  'too-few-kept-days': {
    sent: ['readings are kept for {fewest} days or more'],
    words: [
      'Keep readings for {fewest} days or more, or leave the field empty to keep them all.',
      '측정값 보관 기간은 {fewest}일 이상으로 넣어 주세요. 모두 보관하려면 비워 두세요.',
    ],
  },
  'bad-emergency-number': {
    sent: ['an emergency number is 2 to 20 of digits, + and -'],
    words: [
      'Write the emergency number as 2 to 20 digits, + and -.',
      '긴급 전화번호는 숫자, +, -로 2~20자를 넣어 주세요.',
    ],
  },
  'too-many-tokens': {
    sent: ['a farm may have {most} tokens: revoke one'],
    words: [
      'A farm may have {most} tokens. Revoke one first.',
      '토큰은 농장마다 {most}개까지입니다. 하나를 먼저 폐기하세요.',
    ],
  },
  'too-many': {
    sent: [
      'a farm may have {most} products',
      'a farm may have {most} recipients',
      'a zone may have {most} rules',
      'a zone may have {most} rules, so accept these one by one',
    ],
    words: [
      'There may be {most} of these. Delete one that you do not need, ' +
        'and add only those that you do.',
      '{most}개까지 둘 수 있습니다. 쓰지 않는 것을 지우고 필요한 것만 추가하세요.',
    ],
  },
  'rule-without-limit': {
    sent: ['a rule needs `above` or `below`'],
    words: ['Give the rule an upper or a lower limit.', '상한이나 하한을 넣어 주세요.'],
  },
  'rule-never-clears': {
    sent: ['it could never clear: `above` must exceed `below` by more than twice the hysteresis'],
    words: [
      'This rule could never clear. Set its limits further apart than twice the margin.',
      '이 규칙은 해제될 수 없습니다. 상한과 하한의 차이를 해제 여유 폭의 두 배보다 크게 하세요.',
    ],
  },
  'rule-duration': {
    sent: ['`duration_minutes` must be above 0 and shorter than `within_hours`'],
    words: [
      'Give a duration above 0, and shorter than the hours in which it adds up.',
      '지속 시간은 0보다 길고, 합산하는 시간보다 짧게 넣어 주세요.',
    ],
  },
  'rule-condition': {
    sent: ['a condition in `also` needs a metric, and a `min`, a `max` or both in that order'],
    words: [
      'Give each further condition a metric and a limit, with the lower limit below the upper.',
      '추가 조건마다 측정 항목과 기준값을 넣고, 하한은 상한보다 낮게 하세요.',
    ],
  },
  'rule-on-sum': {
    sent: ['{_} is a sum over a day, and a rule watches values as they come'],
    words: [
      'A rule cannot watch a sum over a day. Choose another metric.',
      '하루 누적값에는 규칙을 만들 수 없습니다. 다른 측정 항목을 고르세요.',
    ],
  },
  'too-long-a-time': {
    sent: [
      'a duration or cool-down is at most {most} minutes',
      'a repeat or an escalation comes after at most {most} minutes',
    ],
    words: ['Give a time of at most {most} minutes.', '시간은 {most}분 이하로 넣어 주세요.'],
  },
  'escalated-to': {
    sent: ['{first} escalates to {second}: change that first'],
    words: [
      '{first} escalates to {second}. Change that first.',
      '‘{first}’ 수신자의 알림이 ‘{second}’ 수신자에게 넘어가게 되어 있습니다. 그 설정을 먼저 바꾸세요.',
    ],
  },
  'quiet-hours': {
    sent: ['quiet hours must end at another time than they begin'],
    words: [
      'Let the quiet hours end at another time than they begin.',
      '방해 금지의 시작과 끝을 다르게 넣어 주세요.',
    ],
  },
  'bad-address': {
    sent: ['an address must start with {schemes}:// and name a host'],
    words: [
      'The address must start with {schemes}:// and name a server.',
      '주소는 {schemes}://로 시작하고 서버 이름이 있어야 합니다.',
    ],
  },
  'link-local-address': {
    sent: ['nothing is sent to a link-local address'],
    words: [
      'Nothing is sent to a link-local address. Give the server’s usual one.',
      '링크 로컬 주소로는 보내지 않습니다. 서버의 일반 주소를 넣어 주세요.',
    ],
  },
  'bad-topic': {
    sent: ['an ntfy `url` ends in its topic: up to 64 letters, digits, - and _'],
    words: [
      'End the address with its topic: up to 64 letters, digits, - and _.',
      '주소 끝에 토픽을 넣어 주세요. 영문, 숫자, -, _로 64자까지입니다.',
    ],
  },
  'bad-secret': {
    sent: [
      '`token` holds a space or another sign that no token has',
      'a `secret` that starts with whsec_ goes on in base64',
    ],
    words: [
      'The token or secret holds a sign that does not belong there. Copy it again.',
      '토큰이나 비밀 키에 들어갈 수 없는 글자가 있습니다. 다시 복사해 넣어 주세요.',
    ],
  },
  'telegram-incomplete': {
    sent: ["Telegram needs the bot's `token` and a `chat_id`"],
    words: ['Give both the bot’s token and the chat ID.', '봇 토큰과 채팅 ID를 모두 넣어 주세요.'],
  },
  'mail-account': {
    sent: [
      'give both `username` and `password`, or neither',
      'give the mail account as `username` and `password`, not in `url`',
    ],
    words: [
      'Give the user name and the password in their own fields, both or neither.',
      '사용자 이름과 비밀번호는 각 칸에 둘 다 넣거나 둘 다 비워 두세요.',
    ],
  },
  'bad-mail-address': {
    sent: ['{text} is not one e-mail address'],
    words: [
      '“{text}” is not one e-mail address. Give a single one.',
      '‘{text}’ 값은 메일 주소가 아닙니다. 주소 하나만 넣어 주세요.',
    ],
  },
  'product-name-taken': {
    sent: ['{name} has one of these names already'],
    words: [
      '“{name}” has one of these names already. Edit that product, or use another name.',
      '‘{name}’ 제품이 이미 이 이름을 씁니다. 그 제품을 수정하거나 다른 이름을 쓰세요.',
    ],
  },
  'bad-interval': {
    sent: ['an interval is from 0 to {most} days'],
    words: ['Give an interval from 0 to {most} days.', '기간은 0~{most}일로 넣어 주세요.'],
  },
  'spray-without-product': {
    sent: ['a spray needs its `product`'],
    words: ['Name the product that was sprayed.', '살포한 약제 이름을 넣어 주세요.'],
  },
  'work-in-future': {
    sent: ['the journal is for work that is done, and this `time` is more than a day ahead'],
    words: [
      'This time is more than a day ahead. Enter work once it is done.',
      '하루 넘게 앞선 시각입니다. 작업을 마친 뒤에 기록하세요.',
    ],
  },
  'bad-amount': {
    sent: ['a dilution, volume or amount is above 0'],
    words: [
      'Give a dilution, volume or amount above 0.',
      '희석 배수, 살포량, 수량은 0보다 크게 넣어 주세요.',
    ],
  },
  'text-too-long': {
    sent: [
      'a note may have {most} characters',
      'the {_} is longer than {most} characters',
      'a product, unit, target or operator is one line of 1 to {most} characters',
    ],
    words: [
      'The text is too long. Shorten it to {most} characters.',
      '글이 너무 깁니다. {most}자 이하로 줄여 주세요.',
    ],
  },
  'sheet-not-csv': {
    sent: ['this is no text: save the sheet as CSV'],
    words: ['Save the sheet as CSV, and import that.', 'CSV 형식으로 저장해 가져오세요.'],
  },
  'sheet-rows': {
    sent: ['a sheet has a header and 1 to {most} rows'],
    words: [
      'Give the sheet a header, and 1 to {most} rows.',
      '제목 줄과 1~{most}개의 줄이 있어야 합니다.',
    ],
  },
  'sheet-column': {
    sent: ['the column {column} would be lost: name it as one of {names}'],
    words: [
      'The column “{column}” would be lost. Delete it, or name it as one of {names}.',
      '‘{column}’ 열은 가져올 수 없습니다. 지우거나 다음 이름 중 하나로 바꾸세요: {names}',
    ],
  },
  'sheet-incomplete': {
    sent: ['it names no zone', 'it names no kind of work', 'it has no time'],
    words: [
      'Fill in its time, zone and kind of work.',
      '시각, 구역, 작업 종류를 모두 채워 주세요.',
    ],
  },
  'sheet-time': {
    sent: ['{text} is not a time with its year first, such as 2026-05-01 14:30'],
    words: [
      '“{text}” is not a time with its year first. Write it as 2026-05-01 14:30.',
      '‘{text}’ 값을 시각으로 읽을 수 없습니다. 2026-05-01 14:30처럼 적어 주세요.',
    ],
  },
  'sheet-number': {
    sent: ['{text} is not a bare number'],
    words: [
      '“{text}” is not a bare number. Write it without a unit.',
      '‘{text}’ 값은 숫자가 아닙니다. 단위 없이 숫자만 적어 주세요.',
    ],
  },
  'sheet-work': {
    sent: ['{text} is none of spray, feed, scouting, harvest and planting'],
    words: [
      '“{text}” is not a kind of work. Write spray, feed, scouting, harvest or planting.',
      '‘{text}’ 작업은 없는 종류입니다. 방제, 시비, 예찰, 수확, 정식 중 하나로 적어 주세요.',
    ],
  },
  'sheet-stray-cell': {
    sent: ['{text} stands in no column of its own'],
    words: [
      '“{text}” stands in no column. Look for a stray comma before it.',
      '‘{text}’ 값이 어느 열에도 속하지 않습니다. 잘못 들어간 쉼표가 없는지 확인하세요.',
    ],
  },
};
