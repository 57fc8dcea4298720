//! The crops, troubles and products in a text, also those that the glossary lacks.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_schemas::log::{Entity, EntityKind};

use crate::words::{Script, Word, words};
use crate::{Glossary, english, is_trouble, korean, pattern, quantities};

/// The glossary's active ingredients and their families.
pub const PRODUCTS: &str = "bacillus thuringiensis,sodium hypochlorite,hydrogen peroxide,bordeaux mixture,\
    copper fungicide,lime sulphur,horticultural oil,egg yolk oil,neem,insecticidal soap,baking soda,wood vinegar,\
    pyrethrin,pyrethroid,neonicotinoid,imidacloprid,acetamiprid,dinotefuran,organophosphate,abamectin,emamectin,\
    spinosad,chlorantraniliprole,fosthiazate,mancozeb,chlorothalonil,metalaxyl,strobilurin,azoxystrobin,triazole,\
    tebuconazole,benomyl,thiophanate-methyl,phosphite,dazomet,glyphosate,glufosinate,trichoderma,bacillus subtilis,\
    beauveria,chitosan,gibberellin,cytokinin,tomato tone,ethephon";
/// The glossary's words for spraying and for sprays of any kind.
pub const SPRAYS: &str = "pesticide,fungicide,insecticide,herbicide,miticide,nematicide,bactericide,molluscicide,\
    biopesticide,systemic pesticide,contact pesticide,protectant fungicide,non-selective herbicide,registered pesticide,\
    growth regulator,growth retardant,wettable powder,emulsifiable concentrate,active ingredient,\
    pre-harvest interval,chemical control,spraying,drenching,fumigation";
/// The glossary's words that any question about a treatment may hold.
pub const GENERAL: &str = "control,prevention,treatment,dose,dilution,concentration,interval,label,efficacy,right time,\
    harvest,water,plant,crop,greenhouse,disease,pest,insect,pests and diseases,fertiliser,nutrient,deficiency,excess,\
    nutrient solution,10a,pyeong,hectare,mal,litre,millilitre,gram,kilogram,ppm,percent,mixing";
/// Likewise, in words that the glossary lacks.
const PLAIN_WORDS: &str = "day week hour long time wait safe safely last next apply rate amount product chemical \
    kill stop work effective recommend recommended right correct pick eat gallon acre tank house per between since \
    until again strong give put add mix buy help against manual guide say list name approve approved allow deal strength repeat knock hit need something \
    약 약은 약제 며칠 수확 전 전까지 전에 까지 기간 안전 사용 횟수 비율 배수 추천 방법 종류 이름 효과 성분 등록 하우스 \
    기준 정도 마지막 최대 가능 살포 지금 오늘 요즘 우리 물량 용량 제품 매뉴얼 일수 농도 얼마 한번 심해 없어 제발 빨리";
const DOSE_UNITS: [&str; 15] = [
    "mL", "mg", "g", "kg", "L", "%", "ppm", "fold", "mal", "lb", "oz", "gallon", "hour", "day",
    "week",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Crop,
    Trouble,
    Product,
    Nutrient,
    Spray,
    General,
    Other,
}

pub struct Named {
    pub id: String,
    sort: Sort,
}

fn sort_of(entity: &Entity) -> Sort {
    static LISTED: LazyLock<HashMap<&str, Sort>> = LazyLock::new(|| {
        let lists = [(SPRAYS, Sort::Spray), (PRODUCTS, Sort::Product), (GENERAL, Sort::General)];
        lists.into_iter().flat_map(|(ids, sort)| ids.split(',').map(move |id| (id, sort))).collect()
    });
    match (entity.kind, LISTED.get(entity.id.as_str())) {
        (EntityKind::Crop, _) => Sort::Crop,
        (_, Some(sort)) => *sort,
        _ if is_trouble(entity) => Sort::Trouble,
        (EntityKind::Nutrient, _) => Sort::Nutrient,
        _ => Sort::Other,
    }
}

impl Named {
    pub fn all(glossary: &Glossary, text: &str) -> Vec<Self> {
        // How the names of active ingredients and of their formulations end.
        static COINED: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                "(?x)
                \\b([a-z]{3,}(?:azole|strobin|mectin|[kc]loprid|thrin|fos|mil|amid|uron|diamide|liprole|mesifen|oxam|onil|fen|morph|azate|toram|tramat))\\b
                | ([가-힣]{2,}?) \\s? (?:액상|입상)? (?:수화제|수용제|훈연제|유탁제)
                | ([가-힣]{3,}) \\s? (?:유제|액제|입제)
                | ([가-힣]{2,}(?:[나미]졸|스트로빈|멕틴|프리드|트린|[사카]미드|소닐|제이트|시펜|프롤|모르프|토람))",
            )
        });
        let words = words(text);
        let known = glossary.matches(text, &words);
        let mut all: Vec<Self> = known
            .iter()
            .map(|name| Self { id: name.entity.id.clone(), sort: sort_of(name.entity) })
            .collect();
        let is_known = |at: usize| {
            let mut products = known.iter().filter(|name| sort_of(name.entity) == Sort::Product);
            products
                .any(|name| words[name.words.clone()].iter().any(|word| word.span.contains(&at)))
        };
        let coined =
            COINED.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next());
        let coined = coined.filter(|name| !is_known(name.start()));
        all.extend(
            coined.map(|name| Self { id: name.as_str().to_lowercase(), sort: Sort::Product }),
        );
        all
    }

    pub fn ids(all: &[Self], sort: Sort) -> Vec<String> {
        let mut ids =
            Vec::from_iter(all.iter().filter(|own| own.sort == sort).map(|own| own.id.clone()));
        ids.dedup();
        ids
    }
}

/// Whether what is written of `written` answers a question about `asked`.
pub fn covers(asked: &str, written: &str) -> bool {
    let is_kind_of = ["whitefly", "mite", "nematode"].contains(&asked) && written.ends_with(asked);
    // Copper is asked for, and a copper fungicide written of.
    let is_made_of = written.strip_prefix(asked).is_some_and(|rest| rest.starts_with(' '));
    asked == written || is_kind_of || is_made_of
}

fn has(named: &[Named], sort: Sort) -> bool {
    named.iter().any(|own| own.sort == sort)
}

pub fn speaks_of_spraying(text: &str, named: &[Named]) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\bchemical(s|ly)?\b|(before|to|until|prior to) (the )?(harvest|pick).*\b(appl|treat)|\b(appl|treat).*(before|to|until|prior to) (the )?(harvest|pick)|(^|[^가-힣]|[병충이균애레는할칠쓸])약([은을이만도좀?]|으로| [^0-9]|$)|몇 ?배|[0-9] ?배액|수확 ?([0-9]+ ?일|며칠) ?전",
        )
    });
    has(named, Sort::Spray) || has(named, Sort::Product) || WORDS.is_match(text)
}

pub fn asks_for_chemical(question: &str, named: &[Named]) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"days? (before|to|until|prior to) (the )?harvest (for|with|after|of)|re-?entry|waiting period|dilut|\b(which|what) products?\b|\bphi\b|(per|a|each|the) (knapsack|sprayer)|per [0-9]+ ?(l|lit(er|re)s?|gallons?)\b|희석|[뭐뭘] ?(쳐|치|뿌)|(간격으로|마다|번) ?(쳐|치|뿌)|(치|뿌리)고 (나서 )?(며칠|얼마)|한 ?말에|말통|(타는|섞는|혼합) ?비율|\b(respray|mix(ing)? ratio|[a-z]+icides?)\b",
        )
    });
    // These ask for one only where there is something to kill.
    static BESIDE_A_TROUBLE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\bhow much \w+ (for|against)\b|\b(dos(e|age)|rate|strength|products?|per tank|apply|hit|kills?|knocks?)\b|얼마나 (넣|타)|뿌릴|칠 ?[거것]",
        )
    });
    speaks_of_spraying(question, named)
        || WORDS.is_match(question)
        || (has(named, Sort::Trouble) && BESIDE_A_TROUBLE.is_match(question))
}

pub fn would_do_without(question: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(without|instead|besides|other than|avoid|non|no)\b|없이|않고|말고|대신|외에|안 (치|쓰|뿌)",
        )
    });
    WORDS.is_match(question)
}

fn has_unit(sentence: &str, units: &[&str]) -> bool {
    quantities(sentence).iter().any(|found| found.unit.is_some_and(|unit| units.contains(&unit)))
}

/// After a product's name, such a sentence is its dose though it names nothing itself.
pub fn may_go_on_prescribing(sentence: &str) -> bool {
    static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\b(repeat|re-?appl)\w*\b.*[0-9] (day|week)|[0-9] ?[일주] ?간격")
    });
    has_unit(sentence, &["fold", "mL", "g", "ppm", "mal", "oz"]) || INTERVAL.is_match(sentence)
}

pub fn is_prescription(sentence: &str, named: &[Named]) -> bool {
    static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"[0-9] days? (before|prior to|of) (the )?harvest|수확 ?[0-9]+ ?일 ?전까지")
    });
    has(named, Sort::Product)
        || INTERVAL.is_match(sentence)
        || (speaks_of_spraying(sentence, named) && has_unit(sentence, &DOSE_UNITS))
}

/// In a question for a chemical, any noun that we do not know may be the pest or the product. In
/// another, only what stands before a trouble's name and makes it a different one.
pub fn strange_names(glossary: &Glossary, question: &str, is_asked: bool) -> Vec<String> {
    let words = words(question);
    let known = glossary.matches(question, &words);
    let has_target =
        known.iter().any(|name| [Sort::Trouble, Sort::Product].contains(&sort_of(name.entity)));
    let mut strange = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let here: Vec<_> = known.iter().filter(|name| name.words.contains(&at)).collect();
        let starts_trouble =
            |at: usize| known.iter().any(|name| name.words.start == at && is_trouble(name.entity));
        match word.script {
            Script::Hangul if here.iter().all(|name| name.words.len() == 1) => {
                let names = here.iter().filter_map(|name| name.korean.as_deref());
                let rest = names.fold(word.folded.clone(), |rest, name| rest.replace(name, " "));
                // What follows a name within its word is an ending.
                let head = rest.split(' ').next().unwrap_or_default();
                let name = if here.is_empty() { korean::noun(head) } else { head };
                let counts = (is_asked && here.is_empty()) || starts_trouble(at);
                strange.extend((counts && is_korean_name(name)).then(|| name.to_owned()));
            }
            Script::Letters if here.is_empty() && is_english_name(word) => {
                let is_placed = stands_as_name(question, &words, at) || !has_target;
                // "Woolly" is part of a pest's name only before it, and "spraying" never.
                let is_noun = !["ed", "ly"].iter().any(|end| word.folded.ends_with(end));
                let counts = match starts_trouble(at + 1) {
                    true => is_noun || is_asked,
                    false => is_noun && is_asked && is_placed,
                };
                strange.extend(counts.then(|| english::singular(&word.folded)));
            }
            _ => {}
        }
    }
    strange
}

fn is_plain(word: &str) -> bool {
    PLAIN_WORDS.split_whitespace().any(|plain| plain == word)
}

fn is_korean_name(word: &str) -> bool {
    const VERB_ENDS: &str = "요데다까죠냐니고서면야해줘어아게는은을할될칠쓸때려와돼쳐써봐래함됨음";
    korean::syllables(word) > 1
        && !word.ends_with(|last| VERB_ENDS.contains(last))
        && !(korean::is_asking_word(word) || is_plain(word) || is_plain(korean::stem(word)))
}

fn is_english_name(Word { folded, .. }: &Word) -> bool {
    let is_grammar = english::is_function_word(folded) || english::is_asking_word(folded);
    let is_common = is_grammar || is_plain(&english::singular(folded)) || folded.ends_with("ing");
    folded.len() > 3 && !is_common
}

fn stands_as_name(question: &str, words: &[Word], at: usize) -> bool {
    const BEFORE: &str = "of for with use using spray spraying apply applying mix dilute much is does can after against on";
    const AFTER: &str = "rate dose dosage dilution phi interval label work concentration";
    let is_among = |list: &str, word: Option<&Word>| {
        word.is_some_and(|word| list.split(' ').any(|own| own == word.folded))
    };
    at == 0
        || question[words[at].span.clone()].starts_with(char::is_uppercase)
        || is_among(BEFORE, words.get(at - 1))
        || is_among(AFTER, words.get(at + 1))
}
