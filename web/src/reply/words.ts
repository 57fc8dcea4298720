import { bilingual } from '../i18n/bilingual';

export const words = bilingual({
  title: ['Answer the alarm', '알림에 응답하기'],
  hint: [
    'Acknowledge if you are dealing with it, and it is no longer repeated or passed on. ' +
      'Snooze to hold it for an hour.',
    '직접 조치하실 거라면 ‘확인’을 누르세요. 다시 알리거나 다른 사람에게 넘기지 않습니다. ' +
      '‘1시간 뒤 다시’를 누르면 그동안만 멈춥니다.',
  ],
  acknowledge: [
    'Acknowledged. This alarm will not be repeated.',
    '확인했습니다. 이 알림은 다시 보내지 않습니다.',
  ],
  snooze: ['Snoozed for an hour.', '1시간 동안 알림을 멈춥니다.'],
  over: ['This alarm is already over.', '이미 해제된 알림입니다.'],
  unknown: [
    'This link is not known here, or its alarm is long over. Nothing was changed.',
    '올바르지 않은 링크이거나 오래전에 끝난 알림입니다. 아무것도 바뀌지 않았습니다.',
  ],
  openApp: ['Open the greenhouse', '온실 화면 열기'],
});
