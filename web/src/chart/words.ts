import { bilingual, vocabulary } from '../i18n/bilingual';

export const meanings = vocabulary({
  optimal: ['Recommended', '권장'],
  harmful: ['Harmful', '피해 우려'],
  favours_disease: ['Favours disease', '병 발생 우려'],
});

export const aggregates = vocabulary({
  mean: ['Mean', '평균'],
  min: ['Lowest', '최저'],
  max: ['Highest', '최고'],
  sum: ['Sum', '누적'],
  day_night_difference: ['Day less night', '주야간 차이'],
  daily_range: ['Daily range', '일교차'],
  hours_within: ['Hours in the range', '범위 안 시간'],
  hours_outside: ['Hours outside the range', '범위 밖 시간'],
});

export const words = bilingual({
  length: ['Period', '기간'],
  day: ['Day', '하루'],
  week: ['Week', '1주'],
  month: ['Month', '한 달'],
  year: ['Year', '1년'],
  earlier: ['Earlier', '이전 기간'],
  later: ['Later', '다음 기간'],
  lowest: ['Lowest', '최저'],
  mean: ['Mean', '평균'],
  highest: ['Highest', '최고'],
  exportCsv: ['Export CSV', 'CSV로 저장'],
  exportedMeans: [
    (step: string) => `Saved as means of ${step}. For every reading, choose a shorter period.`,
    (step: string) => `${step} 평균값으로 저장했습니다. 모든 측정값이 필요하면 기간을 줄여 주세요.`,
  ],
  legend: ['Ranges from the manuals', '자료에 나온 범위'],
  noReadings: ['No readings in this period', '이 기간에는 측정값이 없습니다'],
  noBands: ['The manuals give no range for this.', '자료에 이 항목의 권장 범위가 없습니다.'],
  bandsFailed: ['The manuals’ ranges could not be loaded.', '권장 범위를 불러오지 못했습니다.'],
  workFailed: ['The journal could not be loaded', '일지를 불러오지 못했습니다'],
  chartOf: [
    (metric: string, range: string) => `Chart of ${metric}: ${range}`,
    (metric: string, range: string) => `${metric} 그래프: ${range}`,
  ],
  flagged: [
    (count: number) => `Implausible values left out: ${count}`,
    (count: number) => `비정상 값 ${count}개 제외`,
  ],
  averaged: [
    (step: string) => `Each point is the mean of ${step}`,
    (step: string) => `${step} 평균값`,
  ],
});
