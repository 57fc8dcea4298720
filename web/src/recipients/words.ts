import { bilingual, vocabulary } from '../i18n/bilingual';

export const channels = vocabulary({
  ntfy: ['ntfy', 'ntfy'],
  telegram: ['Telegram', '텔레그램'],
  email: ['E-mail', '이메일'],
  webhook: ['Webhook', '웹훅'],
  web_push: ['Browser notification', '브라우저 알림'],
});

export const channelHints = vocabulary({
  ntfy: [
    'Install the ntfy app, and subscribe to a topic that nobody could guess. ' +
      'Whoever knows its name can read the messages.',
    'ntfy 앱을 설치하고, 남이 짐작할 수 없는 이름의 토픽을 구독하세요. ' +
      '토픽 이름을 아는 사람은 누구나 알림을 볼 수 있습니다.',
  ],
  telegram: [
    'Send /newbot to @BotFather for a token, then open your new bot and press Start. ' +
      'A bot such as @userinfobot tells you your chat ID.',
    '@BotFather에게 /newbot을 보내 토큰을 받은 뒤, 새 봇의 대화방에서 ‘시작’을 누르세요. ' +
      '채팅 ID는 @userinfobot 같은 봇으로 알 수 있습니다.',
  ],
  email: [
    'Use the SMTP settings of your mail provider. Many want an app password, not your own.',
    '쓰시는 메일 서비스의 SMTP 설정을 넣으세요. 로그인 비밀번호 대신 앱 비밀번호가 필요한 곳이 많습니다.',
  ],
  webhook: [
    'Each message is posted as JSON. Home Assistant or Node-RED gives you the address.',
    '알림을 JSON으로 보냅니다. Home Assistant나 Node-RED에서 만든 웹훅 주소를 넣으세요.',
  ],
  web_push: [
    'It needs no other app. It is set up on the phone or computer that is to be notified.',
    '다른 앱이 필요 없습니다. 알림을 받을 휴대폰이나 컴퓨터에서 직접 설정합니다.',
  ],
});

export const leastSeverities = vocabulary({
  emergency: ['Emergencies only', '긴급만'],
  warning: ['Warnings and emergencies', '주의와 긴급'],
  notice: ['Everything', '모든 알림'],
});

export const weekdays = vocabulary({
  monday: ['Monday', '월요일'],
  tuesday: ['Tuesday', '화요일'],
  wednesday: ['Wednesday', '수요일'],
  thursday: ['Thursday', '목요일'],
  friday: ['Friday', '금요일'],
  saturday: ['Saturday', '토요일'],
  sunday: ['Sunday', '일요일'],
});

export const obstacles = vocabulary({
  insecure: [
    'Browsers allow notifications only over HTTPS, and this page is plain HTTP. ' +
      'ntfy, Telegram and e-mail work without it.',
    '브라우저 알림은 HTTPS 주소에서만 받을 수 있는데, 지금은 HTTP로 접속했습니다. ' +
      'ntfy, 텔레그램, 이메일은 HTTPS 없이도 됩니다.',
  ],
  not_installed: [
    'An iPhone or iPad notifies only from an installed app, from iOS 16.4 on. Press Share, then ' +
      'Add to Home Screen, and open smartfarm from there.',
    '아이폰과 아이패드(iOS 16.4 이상)는 홈 화면에 추가해야 알림을 받습니다. ' +
      '공유 버튼에서 ‘홈 화면에 추가’를 누른 뒤, 홈 화면에서 smartfarm을 여세요.',
  ],
  unsupported: [
    'This browser cannot receive notifications. Try another, outside a private window.',
    '이 브라우저는 알림을 받을 수 없습니다. 다른 브라우저의 일반 창에서 열어 보세요.',
  ],
  refused: [
    'Notifications are not allowed for this site. Allow them in the browser’s site settings, ' +
      'and try again.',
    '이 사이트의 알림이 허용되지 않았습니다. 브라우저의 사이트 설정에서 허용한 뒤 다시 해 주세요.',
  ],
  no_service: [
    'The browser could not subscribe at its push service. ' +
      'That needs the internet, and does not work in a private window.',
    '브라우저의 푸시 서비스에 등록하지 못했습니다. 인터넷에 연결되어 있어야 하고, 시크릿 창에서는 안 됩니다.',
  ],
});

export const words = bilingual({
  recipients: ['Recipients', '수신자'],
  recipientsHint: ['Who is told of advisories, and how.', '누구에게 어떻게 알릴지 정합니다.'],
  nobody: [
    'Nobody is told yet. Advisories show only while you look at this app.',
    '아직 수신자가 없습니다. 지금은 이 앱을 열어야만 알림을 볼 수 있습니다.',
  ],
  add: ['Add recipient', '수신자 추가'],
  edit: ['Edit recipient', '수신자 수정'],
  delete: ['Delete recipient', '수신자 삭제'],
  deleteMessage: [
    (name: string) => `“${name}” will get no more messages.`,
    (name: string) => `‘${name}’에게 더는 알림을 보내지 않습니다.`,
  ],
  saved: ['Saved. Press Test to be sure.', '저장했습니다. ‘시험’을 눌러 확인해 보세요.'],
  test: ['Test', '시험'],
  delivered: [
    'The test message was sent. Check that it arrived.',
    '시험 메시지를 보냈습니다. 도착했는지 확인해 보세요.',
  ],
  undelivered: ['The test message could not be sent.', '시험 메시지를 보내지 못했습니다.'],
  lastDelivery: [
    (time: string) => `Last delivered ${time}`,
    (time: string) => `마지막 전달 ${time}`,
  ],
  noDelivery: ['Nothing delivered yet', '아직 전달한 메시지 없음'],
  quiet: [
    (from: string, to: string) => `Quiet ${from}–${to}`,
    (from: string, to: string) => `방해 금지 ${from}~${to}`,
  ],
  briefed: [(time: string) => `Brief at ${time}`, (time: string) => `브리핑 ${time}`],
  reported: [(day: string) => `Report on ${day}`, (day: string) => `보고서 ${day}`],
  escalates: [
    (name: string) => `Escalates to ${name}`,
    (name: string) => `응답 없으면 ${name}에게`,
  ],
  thisDevice: ['This device', '이 기기'],
  notifyDevice: ['Notify this device', '이 기기로 알림 받기'],
  subscribeAgain: ['Subscribe this device again', '이 기기 다시 등록'],
  id: ['Name', '이름'],
  idHint: [
    'Lower-case letters, digits, - and _, such as kim-phone.',
    '영문 소문자, 숫자, -, _만 씁니다. 예: kim-phone',
  ],
  idTaken: ['There is already a recipient with this name.', '이미 있는 이름입니다.'],
  channel: ['Send by', '보내는 방법'],
  topicUrl: ['Topic address', '토픽 주소'],
  accessToken: ['Access token (optional)', '접속 토큰(선택)'],
  botToken: ['Bot token', '봇 토큰'],
  chatId: ['Chat ID', '채팅 ID'],
  botServer: ['Your own Bot API server (optional)', '자체 Bot API 서버(선택)'],
  to: ['To', '받는 주소'],
  from: ['From (optional)', '보내는 주소(선택)'],
  mailServer: ['Mail server', '메일 서버'],
  username: ['User name', '아이디'],
  password: ['Password', '비밀번호'],
  webhookUrl: ['Webhook address', '웹훅 주소'],
  secret: ['Signing secret (optional)', '서명 키(선택)'],
  removeStored: ['Remove the stored one', '저장된 값 지우기'],
  storedAddress: [
    (address: string) =>
      `Now at ${address}. A new address drops the stored token, password or secret.`,
    (address: string) =>
      `지금은 ${address}입니다. 주소를 바꾸면 저장된 토큰, 비밀번호, 서명 키가 지워집니다.`,
  ],
  language: ['Language', '언어'],
  zoneLanguage: ['That of the zone', '구역의 알림 언어'],
  leastSeverity: ['What to send', '받을 알림'],
  zones: ['Zones', '구역'],
  zonesHint: ['With none ticked, all of them.', '고르지 않으면 모든 구역의 알림을 받습니다.'],
  quietFrom: ['Quiet from', '방해 금지 시작'],
  quietTo: ['Quiet until', '방해 금지 끝'],
  quietHint: [
    'Only emergencies are sent in these hours. The rest waits for their end.',
    '이 시간에는 긴급 알림만 보내고, 나머지는 끝난 뒤에 보냅니다.',
  ],
  sendsBrief: ['Send a morning brief', '아침 브리핑 받기'],
  briefAt: ['Time of the brief', '브리핑 시각'],
  reportOn: ['Weekly report', '주간 보고서'],
  noReport: ['Not sent', '받지 않음'],
  timezone: ['Time zone', '시간대'],
  timezoneHint: [
    'Of the quiet hours, the brief and the report. Left empty, it is the first zone’s.',
    '방해 금지, 브리핑, 보고서 시각의 기준입니다. 비워 두면 첫 구역의 시간대를 씁니다.',
  ],
  repeat: ['Repeat an emergency every (minutes)', '긴급 알림 반복 간격(분)'],
  repeatHint: [
    'Until someone acknowledges it. 0 never repeats.',
    '누군가 확인할 때까지 반복합니다. 0이면 반복하지 않습니다.',
  ],
  escalateTo: ['If nobody answers, also tell', '응답이 없으면 알릴 수신자'],
  nobodyElse: ['Nobody', '없음'],
  escalateAfter: ['After (minutes)', '기다릴 시간(분)'],
  escalationsOnly: ['Only what others left unanswered', '다른 수신자가 응답하지 않은 알림만'],
});
