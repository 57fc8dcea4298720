use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

const FUNCTION_WORDS: &str = "a about after all also am an and any are as at be been before being both but by can could \
    did do does doing don each for from had has have he her here him his how i if in into is it its just ll may me might \
    must my no nor not of off on onto or our out over re s shall she should so some such t than that the their them then \
    there these they this those to too up us ve very was we were what when where whether which while who whom whose why \
    will with would you your";

/// Words that shape a question without saying what it is about.
const ASKING_WORDS: &str = "anything best explain get go going good happen kind know like look make many mean much need \
    often please really something sort tell tend thing try use usually want way";

/// What talk is padded with. No manual has these, so each would weigh as the question's rarest word.
const SPOKEN_WORDS: &str = "actually anybody anymore anyone anyway aren arent basically cant couldn couldnt didn didnt \
    doesn doesnt dont dunno em everybody exactly folks gonna got gotta gotten guess guys hadn hasn hasnt haven havent hello hey \
    hi hmm honestly hows huh im isn isnt ive kinda literally maybe myself nope oh ok okay ours pls plz pretty reckon \
    seriously shouldn shouldnt somebody someone sorta stuff thanks thats theres theyre totally uh um wanna wasn wasnt weird \
    weren werent whats wheres whos wondering wont wouldn wouldnt yeah yep youre";

fn set(words: &'static str) -> HashSet<&'static str> {
    words.split_whitespace().collect()
}

pub fn is_function_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| set(FUNCTION_WORDS));
    WORDS.contains(word)
}

pub fn is_asking_word(word: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> =
        LazyLock::new(|| set(ASKING_WORDS).into_iter().map(stem).collect());
    static SPOKEN: LazyLock<HashSet<&str>> = LazyLock::new(|| set(SPOKEN_WORDS));
    SPOKEN.contains(word) || STEMS.contains(&stem(word))
}

pub fn stem(word: &str) -> String {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    STEMMER.stem(word).into_owned()
}

/// Rough, but the same for a name and for its mentions.
pub fn singular(word: &str) -> String {
    word.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(word).to_owned()
}
