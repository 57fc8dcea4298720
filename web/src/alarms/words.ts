import { bilingual } from '../i18n/bilingual';

export const words = bilingual({
  title: ['Alarms', '알림'],
  brief: ['Brief', '브리핑'],
  briefHint: ['The last 24 hours, the worst first.', '지난 24시간의 일을 급한 것부터 전합니다.'],
  degraded: [
    (parts: string) => `This brief may be incomplete. Unavailable: ${parts}.`,
    (parts: string) => `빠진 내용이 있을 수 있습니다. 지금 쓸 수 없는 기능: ${parts}`,
  ],
  findings: ['All findings', '전체 항목'],
  notJudged: ['Not judged', '판단 못 함'],
  report: ['Weekly report', '주간 보고서'],
  reportHint: [
    'The last seven days beside the seven before, with charts.',
    '최근 7일을 그 전 7일과 비교해 그래프로 보여 줍니다.',
  ],
  openReport: ['Open report', '보고서 보기'],
  print: ['Print', '인쇄'],
  download: ['Download', '내려받기'],
  adminsOnly: [
    'The farm’s admin chooses who is told of advisories.',
    '알림을 받을 사람은 농장 관리자가 정합니다.',
  ],
  settings: ['Alarm settings', '알림 설정'],
  settingsHint: ['These apply to the whole farm.', '농장 전체에 적용됩니다.'],
  settingsSaved: ['Alarm settings saved', '알림 설정을 저장했습니다'],
  publicUrl: ['Public address', '외부 접속 주소'],
  publicUrlHint: [
    'Where phones reach smartfarm. Without it, e-mail and ntfy messages cannot be answered.',
    '휴대폰에서 smartfarm에 접속하는 주소입니다. 없으면 이메일과 ntfy 알림에서 바로 응답할 수 없습니다.',
  ],
  useOrigin: ['Use this page’s address', '지금 접속한 주소 쓰기'],
  heartbeat: ['Heartbeat address', '작동 확인 주소'],
  heartbeatHint: [
    'A box without power cannot warn you. It calls this address every four minutes, so that a ' +
      'service such as Healthchecks or Uptime Kuma can tell you when it stops.',
    '정전이 되면 smartfarm도 알릴 수 없습니다. 4분마다 이 주소로 신호를 보내 두면, ' +
      '신호가 끊겼을 때 Healthchecks나 Uptime Kuma 같은 서비스가 대신 알려 줍니다.',
  ],
  stopHeartbeat: ['Stop the heartbeat', '작동 확인 끄기'],
  lastHeartbeat: [
    (time: string) => `Last heartbeat ${time}`,
    (time: string) => `마지막 신호 ${time}`,
  ],
  noHeartbeat: ['No heartbeat sent yet', '아직 보낸 신호 없음'],
  forecastServer: ['Forecast server', '일기예보 서버'],
  forecastServerHint: [
    (address: string) =>
      `Now ${address}. It is asked only for zones whose forecast guard is on, ` +
      'and must speak as Open-Meteo does.',
    (address: string) =>
      `지금은 ${address}입니다. 서리 예보 감시를 켠 구역의 예보만 받아 오며, ` +
      'Open-Meteo와 호환되어야 합니다.',
  ],
  usualForecast: ['Go back to Open-Meteo', 'Open-Meteo로 되돌리기'],
});
