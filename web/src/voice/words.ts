import { bilingual } from '../i18n/bilingual';

export const words = bilingual({
  speak: ['Ask aloud', '말로 질문하기'],
  finish: ['Finish and ask', '말 마치고 질문하기'],
  opening: ['Waiting for the microphone…', '마이크를 켜는 중…'],
  listening: ['Listening. Press ✓ when done.', '듣고 있습니다. 끝나면 ✓를 누르세요.'],
  transcribing: ['Writing it down…', '받아 적는 중…'],
  secondsLeft: [(seconds: number) => `${seconds} s`, (seconds: number) => `${seconds}초`],
  insecure: [
    'The microphone works only at an https:// address. Use your keyboard’s dictation.',
    '마이크는 https:// 주소에서만 쓸 수 있습니다. 대신 키보드의 음성 입력을 이용해 주세요.',
  ],
  denied: [
    'The microphone is blocked. Allow it in the browser’s settings for this site.',
    '마이크가 차단되어 있습니다. 브라우저의 사이트 설정에서 허용해 주세요.',
  ],
  noMicrophone: [
    'No microphone could be opened. Check that one is connected and not in use.',
    '마이크를 켤 수 없습니다. 연결 상태와 다른 앱에서 사용 중인지 확인해 주세요.',
  ],
  silence: [
    'Nothing was heard. Try again, closer to the microphone.',
    '아무 말도 들리지 않았습니다. 마이크 가까이에서 다시 말해 주세요.',
  ],
  unavailable: [
    'The server cannot take speech now. Try again shortly, or type the question.',
    '지금은 서버가 음성을 인식할 수 없습니다. 잠시 뒤 다시 시도하거나 글로 질문해 주세요.',
  ],
  readAloud: ['Read aloud', '소리 내어 읽기'],
  stopReading: ['Stop reading', '그만 읽기'],
  noEnglishVoice: [
    'This device has no offline English voice. Add one in its text-to-speech settings.',
    '이 기기에 오프라인 영어 음성이 없습니다. 기기의 텍스트 음성 변환 설정에서 추가해 주세요.',
  ],
  noKoreanVoice: [
    'This device has no offline Korean voice. Add one in its text-to-speech settings.',
    '이 기기에 오프라인 한국어 음성이 없습니다. 기기의 텍스트 음성 변환 설정에서 추가해 주세요.',
  ],
});
