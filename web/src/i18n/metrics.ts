import { pick, vocabulary } from './bilingual';

/** In the order in which growers look for them. */
const STANDARD: Record<string, [english: string, korean: string, unit: string]> = {
  air_temperature: ['Temperature', '온도', '°C'],
  relative_humidity: ['Humidity', '습도', '%'],
  co2: ['CO₂', '이산화탄소', 'ppm'],
  vpd: ['VPD', '수증기압차(VPD)', 'kPa'],
  dew_point: ['Dew point', '이슬점', '°C'],
  humidity_deficit: ['Humidity deficit', '수분 부족분', 'g/m³'],
  soil_temperature: ['Soil temperature', '지온', '°C'],
  soil_moisture: ['Soil moisture', '토양 수분', '%'],
  ec: ['EC', 'EC', 'dS/m'],
  ph: ['pH', 'pH', 'pH'],
  water_temperature: ['Water temperature', '수온', '°C'],
  leaf_temperature: ['Leaf temperature', '엽온', '°C'],
  leaf_wetness: ['Leaf wetness', '엽면 습윤도', '%'],
  solar_radiation: ['Solar radiation', '일사량', 'W/m²'],
  radiation_sum: ['Radiation sum', '적산 일사량', 'MJ/m²'],
  illuminance: ['Light level', '조도', 'lx'],
  ppfd: ['PPFD', '광량(PPFD)', 'µmol/m²/s'],
  daily_light_integral: ['Daily light integral', '일적산광량', 'mol/m²/d'],
  growing_degree_days: ['Growing degree days', '적산온도', '°C·d'],
  air_pressure: ['Air pressure', '기압', 'kPa'],
};

export const STANDARD_METRICS = Object.keys(STANDARD);

/** Stands for the metric of a column that is left out. */
export const IGNORE = 'ignore';

/** What a log's column may be in, by the standard unit. */
const OTHER_UNITS: Record<string, string[]> = {
  '°C': ['°F', 'K'],
  '%': ['ratio'],
  'dS/m': ['µS/cm', 'mS/m', 'S/m'],
  kPa: ['hPa', 'Pa', 'mmHg', 'inHg'],
  lx: ['klx', 'lm/ft²'],
  'W/m²': ['kW/m²'],
  'MJ/m²': ['J/cm²', 'kJ/m²', 'Wh/m²', 'kWh/m²'],
};

/** Each is some of a zone's air temperature setpoints. */
const setpoints = vocabulary({
  heating_setpoint: ['Heating setpoint', '난방 설정온도'],
  vent_setpoint: ['Vent setpoint', '환기 설정온도'],
  cooling_setpoint: ['Cooling setpoint', '냉방 설정온도'],
});

function standard(metric: string): (typeof STANDARD)[string] | undefined {
  if (setpoints.ids.includes(metric)) return STANDARD.air_temperature;
  const base = metric.replace(/^outside_|_setpoint$/g, '');
  return STANDARD_METRICS.includes(base) ? STANDARD[base] : undefined;
}

/** A column that maps to no standard metric goes by its own header. */
export function metricName(metric: string): string {
  if (setpoints.ids.includes(metric)) return setpoints.name(metric);
  const known = standard(metric);
  if (!known) return metric;
  let name = pick([known[0], known[1]]);
  if (metric.startsWith('outside_')) name = pick([`${name} outside`, `외부 ${name}`]);
  return metric.endsWith('_setpoint') ? pick([`${name} setpoint`, `${name} 설정값`]) : name;
}

export function metricUnit(metric: string): string | null {
  return standard(metric)?.[2] ?? null;
}

export function unitsOf(metric: string): string[] {
  const unit = metricUnit(metric);
  return unit ? [unit, ...(OTHER_UNITS[unit] ?? [])] : [];
}

export function byMetric(a: string, b: string): number {
  const rank = (metric: string): number =>
    STANDARD_METRICS.includes(metric)
      ? STANDARD_METRICS.indexOf(metric)
      : standard(metric)
        ? 100
        : 200;
  return rank(a) - rank(b) || a.localeCompare(b);
}

export const periods = vocabulary({ day: ['Day', '주간'], night: ['Night', '야간'] });
