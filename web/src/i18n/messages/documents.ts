import type { Catalogue } from './catalogue';

/** Why a document failed, and what was left out of one that did not. */
export const documents: Catalogue = {
  'file-encrypted': {
    sent: ['encrypted: {_}'],
    words: [
      'The file is locked with a password. Save a copy without protection, ' +
        'and replace this one with it.',
      '암호가 걸린 파일입니다. 암호를 푼 사본을 저장한 뒤 그 파일로 교체하세요.',
    ],
  },
  'file-without-bytes': {
    sent: ['empty: {}the file has no bytes'],
    words: [
      'The file is empty. Copy or download it again, and replace this one.',
      '빈 파일입니다. 원본을 다시 받아 교체하세요.',
    ],
  },
  'pdf-without-text': {
    sent: ['empty: {}no text was found in the PDF, not even by OCR'],
    words: [
      'No text was found in the PDF. If it is a scan, scan it again more sharply.',
      'PDF에서 글자를 찾지 못했습니다. 스캔한 자료라면 더 선명하게 다시 스캔해 교체하세요.',
    ],
  },
  'file-empty': {
    sent: ['empty: {_}'],
    words: [
      'The file holds no text. Replace it with one that does.',
      '파일에 글자가 없습니다. 내용이 있는 파일로 교체하세요.',
    ],
  },
  'file-misnamed': {
    sent: ['corrupt: {}the file is named as a {format} file but does not start like one'],
    words: [
      'It is named as a {format} file, but is not one. Download it again, ' +
        'or correct the name’s ending.',
      '이름은 {format} 파일이지만 내용은 다릅니다. 다시 내려받거나 확장자를 바로잡아 올리세요.',
    ],
  },
  'file-damaged-or-locked': {
    sent: [
      'corrupt: {}the .{old} file is damaged or password-protected: save it as .{newer}, ' +
        'without protection',
    ],
    words: [
      'The .{old} file is damaged or has a password. Save it as .{newer}, without protection, ' +
        'and add that.',
      '.{old} 파일이 손상되었거나 암호가 걸려 있습니다. 암호 없이 .{newer} 형식으로 저장해 올리세요.',
    ],
  },
  'file-corrupt': {
    sent: ['corrupt: {error}'],
    words: [
      'The file is damaged. Download or save it again, and replace this one.',
      '파일이 손상되었습니다. 다시 내려받거나 새로 저장해 교체하세요.',
    ],
  },
  'needs-libreoffice': {
    sent: [
      'unsupported: {}a .{old} file needs LibreOffice: install it on the box, ' +
        '{}or save it as .{newer}',
    ],
    words: [
      'A .{old} file needs LibreOffice. Save it as .{newer}, ' +
        'or have LibreOffice installed on the server and try again.',
      '.{old} 파일을 읽으려면 LibreOffice가 필요합니다. .{newer} 형식으로 저장해 올리거나, ' +
        '서버에 LibreOffice를 설치한 뒤 다시 시도하세요.',
    ],
    canRetry: true,
  },
  'libreoffice-broken': {
    sent: ['unsupported: {}LibreOffice cannot be run: {error}'],
    words: [
      'LibreOffice does not start on the server. Have it repaired and try again, ' +
        'or add the file as a PDF.',
      '서버에서 LibreOffice가 실행되지 않습니다. 고친 뒤 다시 시도하거나 PDF로 저장해 올리세요.',
    ],
    canRetry: true,
  },
  'needs-ocr': {
    sent: [
      'unsupported: {}pictures need Tesseract with Korean and English ({error}): ' +
        'sudo apt-get install tesseract-ocr tesseract-ocr-kor',
    ],
    words: [
      'Text in pictures needs Tesseract. Have it installed on the server as the details say, ' +
        'and try again.',
      '그림 속 글자를 읽으려면 Tesseract가 필요합니다. 자세한 내용에 있는 명령으로 서버에 설치한 뒤 다시 시도하세요.',
    ],
    canRetry: true,
  },
  'file-unsupported': {
    sent: ['unsupported: {error}'],
    words: [
      'This kind of file cannot be read. Save it as PDF, Word, HWPX or text, and add that.',
      '읽을 수 없는 형식입니다. PDF, 워드, 한글(HWPX), 텍스트 형식으로 저장해 올리세요.',
    ],
  },
  'file-too-slow': {
    sent: [
      'oversized: {}reading the file takes more than {seconds} seconds',
      'oversized: {}converting the .{_} file takes more than {seconds} seconds: split it, {_}',
    ],
    words: [
      'Reading it took more than {seconds} seconds. Split the file, ' +
        'or try again when the server is less busy.',
      '읽는 데 {seconds}초가 넘게 걸렸습니다. 파일을 나누어 올리거나 서버가 한가할 때 다시 시도하세요.',
    ],
    canRetry: true,
  },
  'file-over-limit': {
    sent: ['oversized: the document is larger than the limit of {most} MiB'],
    words: [
      'The file is larger than {most} MiB. Split it, or save it with smaller pictures.',
      '파일이 {most} MiB보다 큽니다. 나누어 올리거나 그림 크기를 줄여 저장하세요.',
    ],
  },
  'file-nested': {
    sent: [
      'oversized: {}its HTML tags are nested more than {most} deep; save it as a PDF or as text',
    ],
    words: [
      'Its HTML tags are nested more than {most} deep. Save it as a PDF or as text, and add that.',
      'HTML 태그가 {most}단계보다 깊게 겹쳐 있습니다. PDF나 텍스트로 저장해 올리세요.',
    ],
  },
  'file-oversized': {
    sent: ['oversized: {error}'],
    words: [
      'The file holds too much to be read. Split it, or save it with smaller pictures.',
      '내용이 너무 많아 읽을 수 없습니다. 나누어 올리거나 그림 크기를 줄여 저장하세요.',
    ],
  },
  'only-pictures': {
    sent: ["no text was found: only the file's name or a photo can find its pictures"],
    words: [
      'No text was found, so only its name or a photo finds it. ' +
        'Give the file a name that says what it shows.',
      '글자가 없어 파일 이름이나 사진으로만 찾을 수 있습니다. 내용을 알 수 있는 이름을 붙여 주세요.',
    ],
  },
  'read-by-ocr': {
    sent: ['the text was {}read by OCR, which can misread figures'],
    words: [
      'The text was read by OCR, which can misread figures. Check them against the original.',
      '그림에서 글자를 인식(OCR)했으므로 숫자가 틀릴 수 있습니다. 원본과 대조해 보세요.',
    ],
  },
  'pictures-read-by-ocr': {
    sent: ['the text in {count} of the pictures was {}read by OCR, which can misread figures'],
    words: [
      'The text in {count} of the pictures was read by OCR, which can misread figures. ' +
        'Check them against the original.',
      '그림 {count}개에서 글자를 인식(OCR)했으므로 숫자가 틀릴 수 있습니다. 원본과 대조해 보세요.',
    ],
  },
  'pictures-not-read': {
    sent: ['the text in {count} of the pictures was not read: {error}'],
    words: [
      'The text in {count} of the pictures was not read. If you need it, ' +
        'add those pictures on their own.',
      '그림 {count}개의 글자는 읽지 못했습니다. 필요하면 그 그림만 따로 올려 보세요.',
    ],
  },
  'pictures-left-out': {
    sent: [
      'the last {count} pictures were left out: ' +
        "a document's pictures may have {size} MiB and {pixels} megapixels",
    ],
    words: [
      'The last {count} pictures were left out, ' +
        'since a document may have {size} MiB and {pixels} megapixels of them. Split the file.',
      '마지막 그림 {count}개는 빠졌습니다. 자료 하나의 그림은 {size} MiB, {pixels}메가픽셀까지이니 파일을 나누어 올리세요.',
    ],
  },
  'older-pictures': {
    sent: [
      '{count} of the pictures are linked or of an older kind, and were left out: ' +
        'save the file in a newer format',
    ],
    words: [
      '{count} of the pictures are linked or of an older kind, and were left out. ' +
        'Save the file in a newer format, and add that.',
      '그림 {count}개는 연결된 그림이거나 옛 형식이어서 빠졌습니다. 새 형식으로 저장해 올리세요.',
    ],
  },
  'pages-without-text': {
    sent: [
      'pages with pictures in which OCR found no text: {pages}{} ({error})',
      'pages with pictures in which OCR found no text: {pages}',
    ],
    words: [
      'No text was found in the pictures on these pages: {pages}. If they hold text, ' +
        'scan them more sharply.',
      '{pages}쪽의 그림에서는 글자를 찾지 못했습니다. 글자가 있는 쪽이라면 더 선명하게 스캔해 올리세요.',
    ],
  },
  'pages-left-out': {
    sent: ['pages left out, as their text cannot be decoded: {pages}'],
    words: [
      'These pages cannot be decoded, and were left out: {pages}. Print the file to a new PDF, ' +
        'and add that.',
      '{pages}쪽은 글자를 해독할 수 없어 빠졌습니다. 새 PDF로 인쇄해 교체하세요.',
    ],
  },
  'pdf-cut-short': {
    sent: ['the PDF is cut short, so pages may be missing'],
    words: [
      'The PDF is cut short, so pages may be missing. Download it again, and replace this one.',
      'PDF가 중간에 끊겨 빠진 쪽이 있을 수 있습니다. 다시 내려받아 교체하세요.',
    ],
  },
  'slide-left-out': {
    sent: ['slide {page} was left out: {error}'],
    words: [
      'Slide {page} is damaged, and was left out. Save the file again, and replace this one.',
      '{page}번 슬라이드가 손상되어 빠졌습니다. 파일을 새로 저장해 교체하세요.',
    ],
  },
  'section-left-out': {
    sent: ['the end of section {section} is damaged and was left out'],
    words: [
      'The end of section {section} is damaged, and was left out. Save the file again, ' +
        'and replace this one.',
      '{section}번 구역의 끝부분이 손상되어 빠졌습니다. 파일을 새로 저장해 교체하세요.',
    ],
  },
  'lines-left-out': {
    sent: ['lines left out, as they are not JSON with a "text" string: {lines}'],
    words: [
      'These lines are not JSON with a “text” string, and were left out: {lines}. ' +
        'Correct them, and replace the file.',
      '{lines}번 줄은 ‘text’ 항목이 있는 JSON이 아니어서 빠졌습니다. 고친 뒤 파일을 교체하세요.',
    ],
  },
  'front-matter': {
    sent: ['the front matter is not a YAML map, so it was read as text'],
    words: [
      'The front matter is not a YAML map, and was read as text. ' +
        'Correct it if it was meant as settings.',
      '문서 머리말이 YAML 형식이 아니어서 본문으로 읽었습니다. 설정으로 쓴 것이라면 고쳐서 교체하세요.',
    ],
  },
  'out-of-memory': {
    sent: [
      'cannot run the parser: {}the parser was killed, ' +
        'perhaps because the machine is out of memory',
    ],
    words: [
      'The server ran out of memory. Try again when it is less busy, or split the file.',
      '서버의 메모리가 모자랐습니다. 한가할 때 다시 시도하거나 파일을 나누어 올리세요.',
    ],
    canRetry: true,
  },
};
