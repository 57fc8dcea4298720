//! The forecast, from Open-Meteo or a server like it.

use smartfarm_schemas::forecast::{Expected, SentForecast};
use smartfarm_schemas::time::Time;

use crate::Undelivered;
use crate::http::{CLIENT, fetch};

pub async fn fetch_forecast(
    url: &str,
    (latitude, longitude): (f64, f64),
) -> Result<Vec<Expected>, Undelivered> {
    // To a kilometre, which is as fine as any forecast and says less of where the farm is.
    let place = [("latitude", format!("{latitude:.2}")), ("longitude", format!("{longitude:.2}"))];
    let wanted =
        [("hourly", "temperature_2m"), ("timeformat", "unixtime"), ("forecast_hours", "48")];
    let reply = fetch(CLIENT.get(url).query(&place).query(&wanted)).await?;
    let forecast: SentForecast = serde_json::from_slice(&reply)
        .map_err(|_| Undelivered::for_good("the reply is no forecast"))?;
    Ok(forecast.coming(Time::now())?)
}
