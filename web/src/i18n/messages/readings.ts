import type { Catalogue } from './catalogue';

/** What was assumed of readings, and why a row or a whole log was refused. */
export const readings: Catalogue = {
  'held-as-outside': {
    sent: [
      '{column} {}stands beside wind or rain and may be outside{}, {}so it is held back: ' +
        "say what it is in the zone's columns",
    ],
    words: [
      '“{column}” may be outside air, so it is held back. Say what it is on the zone’s page.',
      '‘{column}’ 열은 바깥 공기 값일 수 있어 보류했습니다. 구역 화면에서 무엇인지 골라 주세요.',
    ],
  },
  'held-as-fraction': {
    sent: [
      '{column} {}states no unit and looks like {}ratio{}, {}so it is held back: ' +
        "say what it is in the zone's columns",
    ],
    words: [
      '“{column}” states no unit and looks like a fraction, so it is held back. ' +
        'Choose its unit on the zone’s page.',
      '‘{column}’ 열은 단위가 없고 비율(0~1)로 보여 보류했습니다. 구역 화면에서 단위를 골라 주세요.',
    ],
  },
  'held-for-unit': {
    sent: [
      '{column} {}states no unit and looks like {unit}{}, {}so it is held back: ' +
        "say what it is in the zone's columns",
    ],
    words: [
      '“{column}” states no unit and looks like {unit}, so it is held back. ' +
        'Choose its unit on the zone’s page.',
      '‘{column}’ 열은 단위가 없고 {unit} 값으로 보여 보류했습니다. 구역 화면에서 단위를 골라 주세요.',
    ],
  },
  'nothing-known': {
    sent: [
      'no column is a metric that smartfarm knows, so nothing watches them: ' +
        "say what they are in the zone's columns",
    ],
    words: [
      'No column is a known metric, so nothing watches them. Choose a metric for each column.',
      '알아볼 수 있는 측정 항목이 없어 감시하지 않습니다. 열마다 측정 항목을 골라 주세요.',
    ],
  },
  'thousands-or-decimals': {
    sent: [
      'nothing tells thousands from decimals in {column}, ' +
        'so its first such value was read as {value}: save the log without thousands marks',
    ],
    words: [
      'In “{column}”, thousands cannot be told from decimals, and the first such value was ' +
        'read as {value}. If that is wrong, save the log without thousands marks.',
      '‘{column}’ 열은 천 단위 쉼표와 소수점을 구별할 수 없어 첫 값을 {value}(으)로 읽었습니다. 틀렸다면 천 단위 기호 없이 저장해 올리세요.',
    ],
  },
  'marked-as-bad': {
    sent: ['values that {column} marks as bad are left out'],
    words: [
      'Values that “{column}” marks as bad are left out. Check the probe if there are many.',
      '‘{column}’ 열에 불량으로 표시된 값은 뺐습니다. 많다면 센서를 점검하세요.',
    ],
  },
  'times-as-utc': {
    sent: [
      "the times have no offset, so they were read as UTC: the zone's timezone decides it, " +
        'also afterwards',
    ],
    words: [
      'The times name no time zone, and were read as UTC. Set the zone’s time zone, ' +
        'and they are read again.',
      '시각에 시간대가 없어 UTC로 읽었습니다. 구역의 시간대를 설정하면 다시 읽습니다.',
    ],
  },
  'times-in-zone': {
    sent: ["the times have no offset: the zone's timezone decides it"],
    words: [
      'The times name no time zone, so the zone’s is used. Check that it is the logger’s.',
      '시각에 시간대가 없어 구역의 시간대로 읽습니다. 기록계의 시간대와 같은지 확인하세요.',
    ],
  },
  'day-or-month': {
    sent: [
      'day and month cannot be told apart, so the first date was read as {date}: ' +
        "the zone's date_order (dmy, mdy or ymd) decides it",
    ],
    words: [
      'Day and month cannot be told apart, so the first date was read as {date}. ' +
        'If that is wrong, set the zone’s order of dates.',
      '날짜의 월과 일을 구별할 수 없어 첫 날짜를 {date}(으)로 읽었습니다. 틀렸다면 구역의 날짜 순서를 설정하세요.',
    ],
  },
  'wrong-clock': {
    sent: [
      '{device} sends times that are not those of their arrival, by which they are judged: ' +
        "check its clock and the zone's timezone",
    ],
    words: [
      '“{device}” sends wrong times, so its readings are judged by when they arrive. ' +
        'Check its clock and the zone’s time zone.',
      '‘{device}’ 기기가 보내는 시각이 맞지 않아 도착한 시각으로 판단합니다. 기기의 시계와 구역의 시간대를 확인하세요.',
    ],
  },
  'values-replaced': {
    sent: ['{count} values replace others that this device had for the same times'],
    words: [
      '{count} values replace others that this logger had for the same times. To keep both, ' +
        'give it another name.',
      '값 {count}개가 이 기록계의 같은 시각 값을 대신합니다. 둘 다 두려면 다른 기록계 이름으로 가져오세요.',
    ],
  },
  'kept-apart': {
    sent: [
      '{usual} has other values for these times, ' +
        'so this log is kept apart as the device {device}: to replace values, name their device',
    ],
    words: [
      '“{usual}” has other values for these times, so this log is kept apart as “{device}”. ' +
        'To replace values, name their logger.',
      '‘{usual}’ 기록계에 같은 시각의 다른 값이 있어 ‘{device}’ 이름으로 따로 보관합니다. 바꾸려면 그 기록계 이름을 넣어 가져오세요.',
    ],
  },
  'live-values-stand': {
    sent: ['the device sent other values live for these times, and those stand'],
    words: [
      'The device sent other values live for these times, and those stand. To keep both, ' +
        'name another logger.',
      '같은 시각에 기기가 실시간으로 보낸 값이 있어 그 값을 둡니다. 둘 다 두려면 다른 기록계 이름으로 가져오세요.',
    ],
  },
  'unknown-crop': {
    sent: [
      "{crop} is no crop of the glossary, so no other crop's limits or sprays are given for " +
        'it: write a cultivar as "tomato (Dafnis)"',
    ],
    words: [
      '“{crop}” is not a known crop, so no limits or sprays are given for it. ' +
        'Write a cultivar as “tomato (Dafnis)”.',
      '‘{crop}’ 작물은 사전에 없어 기준값과 약제를 안내하지 않습니다. 품종은 ‘토마토 (데프니스)’처럼 적어 주세요.',
    ],
  },
  'nothing-stored': {
    sent: ['{cause}, so none of the log was stored'],
    words: ['None of the log was stored. {cause}', '기록을 하나도 저장하지 못했습니다. {cause}'],
  },
  'all-ignored': {
    sent: ['no measurement was found: every column is a setting, or is ignored'],
    words: [
      'No measurement was found: every column is a setting, or is ignored. ' +
        'Stop ignoring those that you need.',
      '측정값이 없습니다. 모든 열이 설정값이거나 무시하는 열입니다. 필요한 열은 무시를 해제하세요.',
    ],
  },
  'no-sheet': {
    sent: ['no measurement was found: no sheet has a header, and rows with dates below it'],
    words: [
      'No measurement was found. A sheet needs a header, and rows with dates below it.',
      '측정값이 없습니다. 시트에 제목 줄과 날짜가 있는 줄이 있어야 합니다.',
    ],
  },
  'no-measurement': {
    sent: ['no measurement was found: {cause}'],
    words: ['No measurement was found. {cause}', '측정값을 찾지 못했습니다. {cause}'],
  },
  'journal-line': {
    sent: ['line {line}: {cause}. Nothing was entered.'],
    words: [
      'Nothing was entered, because of line {line}. {cause}',
      '{line}번째 줄 때문에 아무것도 기록하지 않았습니다. {cause}',
    ],
  },
  'at-line': {
    sent: ['line {line}: {cause}'],
    words: ['See line {line}. {cause}', '{line}번째 줄을 보세요. {cause}'],
  },
  'no-rows': {
    sent: ['it has no rows below its header', 'there are no readings in an empty body'],
    words: [
      'It has no rows of readings. Check that the logger’s export covers some time.',
      '측정값이 든 줄이 없습니다. 기록계에서 기간을 확인해 다시 내보내세요.',
    ],
  },
  'no-numbers': {
    sent: [
      'no column beside the time holds numbers; part its cells with commas, semicolons or tabs',
    ],
    words: [
      'No column beside the time holds numbers. Part the cells with commas, semicolons or tabs.',
      '시각 말고는 숫자가 든 열이 없습니다. 칸을 쉼표, 세미콜론, 탭으로 나누어 저장하세요.',
    ],
  },
  'row-without-number': {
    sent: ['it holds no number'],
    words: [
      'It holds no number. Check that the probe is connected.',
      '숫자가 없습니다. 센서가 연결되어 있는지 확인하세요.',
    ],
  },
  'not-a-number': {
    sent: [
      '{value} in the column {column} is not a number',
      '{value} for {column} is not a number',
    ],
    words: [
      '“{value}” in the column “{column}” is not a number. Correct it, or check the probe.',
      '‘{column}’ 열의 ‘{value}’ 값은 숫자가 아닙니다. 값을 고치거나 센서를 점검하세요.',
    ],
  },
  'probe-fault': {
    sent: ['the probe of {column} reports the fault {value}'],
    words: [
      'The probe of “{column}” reports the fault {value}. Check it and its cable.',
      '‘{column}’ 센서가 고장 코드({value})를 보냈습니다. 센서와 배선을 점검하세요.',
    ],
  },
  'not-a-time': {
    sent: ['{text} is not a date and time'],
    words: [
      '“{text}” is not a date and time. Write it as 2026-05-01 14:30.',
      '‘{text}’ 값은 날짜와 시각이 아닙니다. 2026-05-01 14:30처럼 적어 주세요.',
    ],
  },
  'no-such-date': {
    sent: ['there is no such date, read as {order}'],
    words: [
      'There is no such date, read as {order}. Check the zone’s order of dates.',
      '{order} 순서로 읽으면 없는 날짜입니다. 구역의 날짜 순서를 확인하세요.',
    ],
  },
  'time-out-of-range': {
    sent: ["{time} is before 2000 or more than a day ahead: is the device's clock set?"],
    words: [
      '{time} is before 2000 or more than a day ahead. Set the device’s clock.',
      '시각({time})이 2000년 이전이거나 하루 넘게 앞서 있습니다. 기기의 시계를 맞추세요.',
    ],
  },
  'uneven-row': {
    sent: ['it has {cells} cells, and the header has {width}'],
    words: [
      'It has {cells} cells, and the header has {width}. Look for a stray comma in it.',
      '칸이 {cells}개인데 제목 줄은 {width}개입니다. 잘못 들어간 쉼표가 없는지 확인하세요.',
    ],
  },
  'not-a-log': {
    sent: [
      'this is not text: send CSV or JSON, or import an Excel file over HTTP',
      'this is no table with a header',
      'it cannot be read as an Excel file: {error}',
    ],
    words: [
      'This cannot be read as a log. Save it as CSV or Excel, with a header row.',
      '측정 기록으로 읽을 수 없는 파일입니다. 제목 줄이 있는 CSV나 엑셀 파일로 저장해 올리세요.',
    ],
  },
  'no-header': {
    sent: ['these rows have no header, and the device has sent none before'],
    words: [
      'These rows have no header. Add a first row that names the columns.',
      '제목 줄이 없습니다. 첫 줄에 열 이름을 넣어 주세요.',
    ],
  },
  'no-time-column': {
    sent: ['the table has several rows and no column of dates and times'],
    words: [
      'The table has no column of dates and times. Export the log with its times.',
      '날짜와 시각이 든 열이 없습니다. 시각을 포함해 다시 내보내세요.',
    ],
  },
  'too-many-columns': {
    sent: ['the table has more than {most} columns'],
    words: [
      'The table has more than {most} columns. Delete those that you do not need.',
      '열이 {most}개를 넘습니다. 필요 없는 열을 지우고 올리세요.',
    ],
  },
  'different-sheets': {
    sent: [
      'the sheets {first} and {second} hold different logs: save each in a file of its own, ' +
        'and import it into its zone',
    ],
    words: [
      'The sheets “{first}” and “{second}” hold different logs. ' +
        'Save each in a file of its own, and import it into its zone.',
      '‘{first}’ 시트와 ‘{second}’ 시트는 서로 다른 기록입니다. 따로 저장해 각 구역으로 가져오세요.',
    ],
  },
  'log-too-large': {
    sent: ['the log is larger than {most} MiB: split it', '{_}: a log may take {most} MiB'],
    words: [
      'The log is larger than {most} MiB. Split it into shorter periods.',
      '기록이 {most} MiB보다 큽니다. 기간을 나누어 가져오세요.',
    ],
  },
  'message-too-large': {
    sent: ['JSON or bare rows may take {most} KiB: send less at once, or CSV with its header'],
    words: [
      'The message is larger than {most} KiB. Send less at once, or CSV with its header.',
      '메시지가 {most} KiB보다 큽니다. 나누어 보내거나 제목 줄이 있는 CSV로 보내세요.',
    ],
  },
  'too-many-series': {
    sent: [
      'it holds {_} series, and a zone may have {most}',
      'values of {_} find no room: {}a zone may have {most} series, ' +
        'besides those of retired devices',
    ],
    words: [
      'A zone may have {most} series. Ignore the columns that you do not need, ' +
        'or use another zone.',
      '한 구역에는 측정 항목을 {most}개까지 둘 수 있습니다. 필요 없는 열은 무시하거나 다른 구역을 쓰세요.',
    ],
  },
  'too-many-values': {
    sent: ['values of {column} find no room: {}a series may have {most} values a day'],
    words: [
      '“{column}” has more than {most} values a day. Have the device report less often.',
      '‘{column}’ 열의 값이 하루 {most}개를 넘습니다. 기기의 전송 간격을 늘리세요.',
    ],
  },
  'not-json': {
    sent: [
      'the readings are not valid JSON: {error}',
      'it is not a JSON object',
      'SenML says that {error} must be understood, and it is not',
      'its value is not a number',
      'its time is out of range',
    ],
    words: [
      'The message is not in a form that can be read. Check what the device is set to send.',
      '읽을 수 없는 형식의 메시지입니다. 기기의 전송 형식 설정을 확인하세요.',
    ],
  },
  'undecoded-uplink': {
    sent: ['the uplink has no decoded payload: give its device a codec or payload formatter'],
    words: [
      'The LoRaWAN message is not decoded. ' +
        'Give the device a codec or payload formatter on its network server.',
      'LoRaWAN 메시지가 해독되지 않았습니다. 네트워크 서버에서 기기에 코덱을 설정하세요.',
    ],
  },
  'unknown-metric': {
    sent: [
      '{metric} is not a standard metric, such as air_temperature or relative_humidity, nor {_}',
      "{metric} is neither a standard metric nor one of this zone's columns",
      '{metric} is neither a standard metric nor a column of these zones',
    ],
    words: [
      '“{metric}” is not a known metric. Choose one from the list.',
      '‘{metric}’ 항목은 알 수 없는 측정 항목입니다. 목록에서 골라 주세요.',
    ],
  },
  'wrong-unit': {
    sent: ['{unit} is not a unit of {_}'],
    words: [
      '“{unit}” is not a unit of this metric. Choose another.',
      '‘{unit}’ 단위는 이 측정 항목에 쓸 수 없습니다. 다른 단위를 고르세요.',
    ],
  },
};
