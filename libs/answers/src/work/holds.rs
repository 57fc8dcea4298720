//! "Can we pick today?" While a hold lasts, any word of picking or going in brings it up.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_journal::told_hold;
use smartfarm_language::{pattern, say};
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::journal::{Hold, HoldKind, Work};
use smartfarm_schemas::time::DAY;

use super::{Diary, Said};
use crate::sensors::Window;

struct Cues {
    picking: Regex,
    entering: Regex,
    /// Of holds, without saying of which.
    holding: Regex,
    leave: Regex,
    /// "Is there a hold?" must not be answered with "No".
    turned_round: Regex,
    present: Regex,
    for_manuals: Regex,
    spraying: Regex,
    permission: Regex,
    nearby: Regex,
    /// Of zones besides those that it names.
    elsewhere: Regex,
    /// By then the hold may be over, so the reply is no "No".
    later: Regex,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| Cues {
    picking: pattern(
        r"\b(pick\w*|harvest\w*|pluck\w*|cut(ting)?|pull(ing)?|gather\w*|eat(en|ing)?|tast\w+|sell\w*|sold|ship\w*|pack\w*|market|phi|take .*(fruit|off))\b|수확|출하|채취|\b따([도고는기면야러자려서]|\b)|[^가-힣]따도|따도|딸 ?(수|까|래|거|건|게|때)|따 ?(먹|내|가)|땄|딴 |먹[어을으]|팔[아까]|팔 ?수|납품|내다|안전 ?사용",
    ),
    entering: pattern(
        r"\b((re-?)?ent(er\w*|ry)|rei|(go|going|get|getting|come|walk|head|step|send|let|allow\w*|be)\w* .{0,24}\b(in|into|inside|back)|access|work(ing)? (in|inside|there|here)|(de-?leaf|prun|scout)\w*|crew|workers?|staff|off[ -]limits|keep out|stay out)\b|들어[가갈간와오]|드가|출입|입장|들여보|진입|(작업|일) ?(해도|할 ?수|하러|시켜|가능|들어)|인부|일꾼",
    ),
    holding: pattern(
        r"\bholds?\b|waiting (period|time)|restrict\w*|withhold\w*|제한|금지|대기 ?(기간|시간)",
    ),
    leave: pattern(
        r"\b(can|could|may|able|allow\w*|ok(ay)?|safe|fine|all ?right|clear(ed)?|ready|good to|yet|free|permit\w*|wait|over|until|earliest|when)\b|[도면] ?(돼|되|될|됩|괜찮|상관|문제|안전)|수 ?있|가능|괜찮|언제|까지|풀[려렸리]|끝[났나]|지났|남았|[딸갈할]까",
    ),
    turned_round: pattern(
        r"\b(holds?|wait|still|restrict\w*|not|any|off[ -]limits|stay out|keep out|too (soon|early)|when|how long|which|forbid\w*|prohibit\w*|ban(ned)?|avoid|closed|unsafe|dangerous)\b|n't|위험|제한|금지|안 ?[돼되됩]|아직|못|말아|언제|어느|어디|기다|남았",
    ),
    present: pattern(
        r"\b(here|yet|tomorrow|tonight|this (afternoon|evening|weekend)|already|again|we|our)\b|여기|내일|모레|이따|이제|벌써|아직|우리|오후|주말",
    ),
    permission: pattern(
        r"\b(can|could|may|shall|should|do) (i|we|ah|he|she|they|the|my|our)\b|\b(ok(ay)?|all ?right|safe|mind if|harm|allowed|good (to|2) go|yes or no|yeah|reckon|stopping)\b|[도면] ?(안 ?)?(돼|되|될|됩|쓰)|괜찮|상관 ?없|할까|까요|가능|ㄱㄴ|겠[지소나]|따요",
    ),
    nearby: pattern(r"\b(these|this|now|house|hoose|tunnel|inside)\b|하우스|온실|이거|여그|요기"),
    // Blanks are left of a zone's name.
    elsewhere: pattern(
        r"\b(an)?other +((green)?house|zone|ones)|\b(others|elsewhere|next door)\b|\b(except|apart from|besides|other than|but)( for| in)? {4}| {3}(말고|빼고|제외|외에)|(다른|나머지|옆) ?(동|하우스|온실|데|곳)",
    ),
    later: pattern(r"\b(tomorrow|next|weekend)\b|내일|모레|다음|주말"),
    spraying: pattern(
        r"\b(spray|appl|treat|dos|fog|drench|fumigat|smok|dust|mist|disinfect|sul(ph|f)ur|chemical|\w+icide)\w*|\bafter\b|소독|훈[연증]|연[막무]|유황|살[균충]|[치쓰주]면|쳤|쳐|\b친|치고|뿌[리렸린려]|살포|방제|\b농?약",
    ),
    for_manuals: pattern(
        r"\bhow (to|do|should|often|much|many)\b|\b(ripe|matur\w+|colou?r|yield|stor\w+|best)\b|방법|어떻게|적기|익[은었으어]|수확량|저장|색",
    ),
});

impl Diary<'_> {
    pub(super) fn holds(&self, said: &Said, question: &str) -> Option<Report> {
        let (text, words) = (&said.rest, said.words);
        let [picks, enters, names_hold, asks_leave] =
            [&CUES.picking, &CUES.entering, &CUES.holding, &CUES.leave]
                .map(|cue| cue.is_match(text));
        let is_placed = !said.zones.is_empty()
            || said.strange_zone.is_some()
            || !said.windows.is_empty()
            || CUES.present.is_match(text);
        let is_for_manuals = CUES.for_manuals.is_match(text);
        // A spray that it speaks of may not be in the journal, which then cannot say that all is free.
        let tells_of_spray =
            (CUES.spraying.is_match(text) && !names_hold) || said.product.is_some();
        let is_plain =
            is_placed && !is_for_manuals && (names_hold || (picks || enters) && asks_leave);
        // There are more ways to say "pick" and "go in" than any list holds.
        let may_mean_either = CUES.permission.is_match(text)
            && !is_for_manuals
            && (is_placed || !said.implied.is_empty() || CUES.nearby.is_match(text));
        if !(picks || enters || is_plain || may_mean_either) {
            return None;
        }
        // Nobody can pick without going in.
        let bars = |hold: &Hold| match hold.kind {
            HoldKind::Harvest => picks || !enters,
            HoldKind::Reentry => enters || !picks || hold.until.is_some(),
        };
        let (mut barred, mut doubted, mut free) = (Vec::new(), Vec::new(), Vec::new());
        // An all-clear for one house must not pass for that of the houses which were asked about.
        let meant =
            if CUES.elsewhere.is_match(text) { self.zones.to_vec() } else { self.meant(said) };
        for (id, zone) in meant {
            let (place, clock) = (words.zone(id, zone), zone.time_zone());
            let (holds, others): (Vec<_>, Vec<_>) =
                self.book.holds(id, zone, self.now).into_iter().partition(bars);
            let is_recent = |hold: &Hold| self.now.0 - hold.sprayed.0 < 30 * DAY;
            let is_news = |hold: &&Hold| {
                is_plain
                    || hold.until.is_some()
                    || is_recent(hold) && !is_for_manuals && (picks || enters)
            };
            for hold in holds.iter().filter(is_news) {
                if hold.until.is_some() { &mut barred } else { &mut doubted }
                    .push(told_hold(words, &place, hold, &clock));
            }
            let last = self
                .book
                .entries
                .iter()
                .map(|own| &own.entry)
                .find(|own| own.zone == *id && own.kind == Work::Spray);
            free.extend((holds.is_empty() && !tells_of_spray).then(|| match last {
                Some(last) => say!(
                    words,
                    "no-hold",
                    place,
                    kind = if picks == enters {
                        "any"
                    } else if picks {
                        "harvest"
                    } else {
                        "reentry"
                    },
                    last = self.told(words, last)
                ),
                None => say!(words, "no-spray", place),
            }));
            // Fruit may be fit to pick where nobody may go, and people go in to pick.
            let cautions = others.iter().filter(|own| {
                holds.is_empty() && !tells_of_spray && (own.until.is_some() || is_recent(own))
            });
            free.extend(cautions.map(|hold| told_hold(words, &place, hold, &clock)));
        }
        let is_held = !barred.is_empty() || !doubted.is_empty();
        if !is_held
            && (!is_plain
                || free.is_empty()
                || self.book.entries.is_empty() && said.zones.is_empty() && said.windows.is_empty())
        {
            return None;
        }
        let mut report =
            Report { is_answer: !barred.is_empty() || doubted.is_empty(), ..Default::default() };
        let is_of_now = !CUES.later.is_match(text)
            && said
                .windows
                .iter()
                .all(|own| own.is_of_hours() || matches!(own, Window::Now | Window::Today));
        let says_no = !barred.is_empty()
            && (free.is_empty() || !is_plain)
            && is_of_now
            && (picks || enters)
            && asks_leave
            && !CUES.turned_round.is_match(text);
        let lines = barred.into_iter().chain(doubted).chain(free.into_iter().filter(|_| is_plain));
        lines.enumerate().for_each(|(at, line)| {
            report.say(if at == 0 && says_no { say!(words, "no-because", line) } else { line })
        });
        // The hold is told first, and the manuals still get their question.
        report.goes_on_to = (!is_plain && (is_for_manuals || !asks_leave || !(picks || enters)))
            .then(|| question.to_owned());
        Some(report)
    }
}
