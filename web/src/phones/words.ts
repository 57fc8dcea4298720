import { bilingual } from '../i18n/bilingual';

export const words = bilingual({
  title: ['On a phone', '휴대폰에서 쓰기'],
  install: ['Install the app', '앱 설치'],
  howToInstall: [
    'Open this page on the phone, and choose Install in the browser’s menu. ' +
      'On an iPhone, press Share and then Add to Home Screen.',
    '휴대폰에서 이 화면을 열고 브라우저 메뉴에서 ‘앱 설치’를 누르세요. ' +
      '아이폰에서는 ‘공유’를 누른 뒤 ‘홈 화면에 추가’를 누릅니다.',
  ],
  needsHttps: [
    'A browser installs the app only from an https address. From here, it can add a shortcut.',
    '앱은 https 주소에서만 설치할 수 있습니다. 지금 주소로는 홈 화면에 바로가기만 만들 수 있습니다.',
  ],
  invite: ['Sign in a worker', '작업자 로그인 QR'],
  worker: ['Worker’s name', '작업자 이름'],
  workerHint: [
    'Lower-case letters, digits, - and _, such as kim.',
    '영문 소문자, 숫자, -, _만 씁니다. 예: kim',
  ],
  showCode: ['Show QR code', 'QR 코드 보기'],
  code: ['QR code that signs in', '로그인용 QR 코드'],
  scan: [
    (name: string, role: string) => `Have ${name} scan this with a phone’s camera. Role: ${role}.`,
    (name: string, role: string) =>
      `${name} 님의 휴대폰 카메라로 찍으면 ${role} 권한으로 로그인됩니다.`,
  ],
  link: ['Its link', '같은 내용의 링크'],
  isSecret: [
    'It is shown only now. Anyone who has it can sign in, until you revoke it under System.',
    '지금만 볼 수 있습니다. ‘시스템’에서 폐기하기 전에는 이 코드만 있으면 누구나 로그인할 수 있습니다.',
  ],
  replacesSignIn: [
    'This device is signed in already. After using the code, you need your own token to go back.',
    '이 기기는 이미 로그인되어 있습니다. 코드로 로그인한 뒤에 되돌아오려면 지금 쓰는 토큰이 필요합니다.',
  ],
  useCode: ['Sign in with the code', '코드로 로그인'],
});
