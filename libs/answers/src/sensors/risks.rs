//! "Is there a risk of grey mould?": the hours behind it, by a published model and by the manuals' own conditions.

use smartfarm_advice::{
    Advice, Disease, Level, RISK_MEMORY, RISK_METRICS, action_for, disease_rule, tallied,
};
use smartfarm_language::say;
use smartfarm_schemas::advice::{Cause, Line, Report};
use smartfarm_schemas::time::DAY;
use smartfarm_sensors::SeriesSource;
use smartfarm_sensors::series::{Daylight, lifetime, tallies};

use super::figures::Inquiry;
use super::findings::plain;

impl<S: SeriesSource> Inquiry<'_, S> {
    /// How high the risk is, and what is said of it. None if neither a model nor a manual says what the trouble likes.
    pub async fn risk(
        &self,
        trouble: &str,
        advice: &Advice,
        report: &mut Report,
    ) -> Result<Option<(Option<Level>, Vec<Line>)>, S::Error> {
        let (words, now, settings) = (self.words, self.now.0, &self.zone.record.zone);
        let disease = Disease::ALL.into_iter().find(|own| own.id() == trouble);
        let mut stated =
            advice.guidance.iter().filter(|one| one.trouble.as_deref() == Some(trouble));
        let rule = stated.find_map(|one| disease_rule(one, &advice.guidance, words));
        if disease.is_none() && rule.is_none() {
            return Ok(None);
        }
        let all = self.zone.trusted_probes(&RISK_METRICS, now - RISK_MEMORY..now + 1).await?;
        let (risk, mut lines) = (disease.and_then(|own| own.risk(&all, settings, now)), Vec::new());
        if let Some(risk) = &risk {
            lines.extend(risk.sentences(words, &self.place()).into_iter().map(plain));
            if now - risk.until > DAY / 2 {
                lines.insert(
                    0,
                    plain(self.latest("relative_humidity", &mut Report::default()).await?),
                );
            }
        }
        if let Some(rule) =
            rule.filter(|_| RISK_METRICS.iter().all(|own| !self.zone.sources(own).is_empty()))
        {
            let own = tallies(&rule, &all, &Daylight::of(settings));
            let fresh = own
                .iter()
                .filter_map(|tally| tally.last().filter(|(time, _)| now - time <= lifetime(tally)));
            if let Some(minutes) = fresh.map(|(_, minutes)| *minutes).reduce(f64::max) {
                let text = tallied(words, &self.subject(&rule.metric), &rule, minutes);
                lines.push(Line { text, sources: rule.sources });
            }
        }
        if lines.is_empty() {
            let said =
                say!(words, "risk-unknown", disease = words.thing(trouble), place = self.place());
            return Ok(Some((None, vec![plain(said)])));
        }
        for metric in RISK_METRICS.into_iter().filter(|own| !self.zone.sources(own).is_empty()) {
            self.cite(metric, now - 7 * DAY..now + 1, report).await?;
        }
        let (level, remedy) =
            (risk.map(|risk| risk.level), disease.and_then(|own| advice.remedies.get(&own)));
        lines.extend(remedy.map(|own| Line {
            text: own.against(words, trouble),
            sources: vec![own.source.clone()],
        }));
        lines.extend((level > Some(Level::Low)).then(|| plain(action_for(words, Cause::Disease))));
        Ok(Some((level, lines)))
    }
}
