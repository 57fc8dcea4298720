//! What is asked or said of alarms, reports and the risk of a disease.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{Glossary, pattern};
use smartfarm_schemas::alerts::{Reaction, Snooze};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::time::DAY;
use smartfarm_schemas::zones::Zone;

use super::cues::CUES;
use super::slots::take_zones;
use super::spoken::as_typed;
use super::{Aim, SensorQuestion, is_about_nothing_else};
use crate::sensors::{Window, blank, take};

const ALARM: &str = r"(frost |heat |서리 ?|저온 ?|고온 ?)?(alarms?|alerts?|warnings?|advisor(y|ies)|알람|경보음?|알림|주의보|경고음?)";

struct Cues {
    politeness: Regex,
    length: Regex,
    order: Regex,
    snooze: Regex,
    why: Regex,
    brief: Regex,
    week: Regex,
    risk: Regex,
}

static OWN: LazyLock<Cues> = LazyLock::new(|| Cues {
    politeness: pattern(
        r"\b(please|ok(ay)?|hey|thanks|(can|could|would) you|the|that|this|all|in|for|now|좀|다|전부|모두|이제|일단|그|저|네|응|에|의)\b|[,.!?]",
    ),
    length: pattern(
        r"(?<count>[0-9]{1,4}|\ban?|한) ?(?:min(?:ute)?s?|분|(?<hours>hours?|시간)) ?(?:만|동안|[뒤후]에?|있다가)?",
    ),
    // The whole of what was said must be the order, since a question about alarms must never silence one.
    order: pattern(&format!(
        r"^((turn|switch|shut) off|stop|silence|mute|acknowledge|dismiss|snooze) {ALARM}$|^(turn|switch|shut) {ALARM} off$|^({ALARM} )?(snooze|acknowledged?)$|^{ALARM}[을를은는]? ?(좀 ?)?(((꺼|멈춰|미뤄|(정지|중지|해제)(해|시켜)|다시 ?알려) ?(요|라|줘요?|주세요|주십시오|줄래요?)?)|끄세요|끄기|정지|중지|해제|그만( ?울려)?|확인 ?(했어요?|했습니다|완료))$"
    )),
    snooze: pattern("snooze|미뤄"),
    why: pattern(&format!(
        r"^(why|what)\b.*\b(set off|triggered|caused|did|was|is|were|are|got)\b.*\b(the|that|this|an?|my) {ALARM}|{ALARM}.*(왜|뭐 ?때문|무슨 ?일|이유|뭐[였야예])|(왜|무슨).*{ALARM}"
    )),
    brief: pattern(
        r"\b((morning|daily|today'?s) )?brief(ing)?\b|\b(morning|daily) (report|summary)|(아침 ?)?브리핑\S*|(아침|일일|하루) ?(보고|요약|리포트)\S*",
    ),
    week: pattern(
        r"\b(weekly|this week'?s) (report|summary)|(주간|이번 ?주) ?(보고|요약|리포트|레포트)\S*",
    ),
    risk: pattern(
        r"\b(at )?risk\b|\b(chance|likely|danger|pressure|worry|worried|going to get|will|high|low)\b|(위험|가능성|확률|걱정|우려|조심|걸릴|생길|생기겠|올까|오겠|올 ?것|괜찮|높|낮[아은나])\S*|같\S*",
    ),
});

fn order(rest: &str) -> Option<Aim> {
    let minutes = OWN.length.captures(rest).map(|found| {
        found["count"].parse().unwrap_or(1) * if found.name("hours").is_some() { 60 } else { 1 }
    });
    let said = OWN.length.replace(rest, " ");
    let said = Vec::from_iter(OWN.politeness.replace_all(&said, " ").split_whitespace()).join(" ");
    // "알람 꺼?" asks whether to.
    let is_in_doubt =
        rest.trim_end().ends_with('?') && !rest.contains("you") && !rest.contains("줄래");
    if !OWN.order.is_match(&said) || is_in_doubt {
        return None;
    }
    Some(match minutes {
        Some(minutes) => Aim::React(Reaction::Snooze(Snooze { minutes }.checked().ok()?)),
        // With no time, "tell me again" means now.
        None if said.contains("다시") => Aim::Alarms,
        None if OWN.snooze.is_match(&said) => Aim::React(Reaction::Snooze(Snooze::default())),
        None => Aim::React(Reaction::Acknowledge),
    })
}

impl SensorQuestion {
    pub(super) fn of_alarms(
        question: &str,
        zones: &[(&ZoneId, &Zone)],
        glossary: &Glossary,
    ) -> Option<Self> {
        let mut rest = as_typed(question);
        let (named, strange_zone) = take_zones(&mut rest, zones);
        let is_placed = !named.is_empty() || strange_zone.is_some();
        let asked = |aim| Self {
            zones: named.clone(),
            strange_zone: strange_zone.clone(),
            ..Self::aiming(aim)
        };
        if let Some(aim) = order(&rest) {
            return Some(asked(aim));
        }
        if OWN.why.is_match(&rest) {
            static FILLER: LazyLock<Regex> = LazyLock::new(|| {
                pattern(&format!(
                    r"{ALARM}\S*|\b(why|set|off|triggered|caused|ring\w*|sound\w*|about|earlier|just)\b|(왜|때문|이유|울[리렸린려]|왔|온|떴|뜬|났|난|아까|방금|거[야예죠]|일)\S*"
                ))
            });
            Window::take_all(&mut rest);
            take(&mut rest, &FILLER);
            return is_about_nothing_else(&rest, is_placed, glossary).then(|| asked(Aim::Alarms));
        }
        if take(&mut rest, &OWN.week).is_some() {
            return is_about_nothing_else(&rest, is_placed, glossary).then(|| asked(Aim::Week));
        }
        let is_brief = take(&mut rest, &OWN.brief).is_some();
        let window = Window::take_all(&mut rest).pop();
        if is_brief {
            let brief = Self { windows: vec![Window::Past(DAY)], ..asked(Aim::Check) };
            return is_about_nothing_else(&rest, is_placed, glossary).then_some(brief);
        }
        let trouble = glossary.trouble_in(&rest).filter(|_| !zones.is_empty())?;
        blank(&mut rest, trouble.span);
        take(&mut rest, &OWN.risk)?;
        let is_of_own = !CUES.for_manuals.is_match(&rest.replace("should", ""))
            && is_about_nothing_else(
                &rest.replace("should", ""),
                is_placed || window.is_some(),
                glossary,
            );
        is_of_own.then(|| asked(Aim::Risk(trouble.entity.id)))
    }
}
