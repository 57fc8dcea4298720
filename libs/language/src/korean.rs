//! Just enough Korean morphology to find a word's stem. Bigrams make up for its mistakes.

use std::collections::HashSet;
use std::sync::LazyLock;

const PARTICLES: &str = "은 는 이 가 을 를 의 에 도 만 과 와 로 으로 에서 에는 에도 에게 에서는 에서도 로는 으로는 로도 으로도 부터 \
    까지 보다 보다는 처럼 마다 이나 나 랑 이랑 과는 와는 이란 란 이라는 라는 이다 이며 이고 이면 인데 인가 인가요 이에요 예요 입니다 \
    입니까 이야 들 들은 들이 들을 들의";

const VERB_ENDINGS: &str = "다 고 며 면 으면 지 게 기 어 아 요 어요 아요 나요 가요 까요 을까요 죠 는다 는데 는지 은지 는가 습니다 \
    습니까 니까 어야 아야 어서 아서 려면 으려면 려고 도록 므로 으므로 면서 세요 한 할 함 하는 하고 하게 하기 하면 하며 하여 하지 \
    한다 해 해요 해야 해서 하나요 한가요 할까요 합니다 합니까 하려면 하는데 하도록 하므로 된 될 되는 되고 되면 되어 된다 돼 돼요 \
    되나요 됩니다 시키는 시키면 시킨다";

/// Whole words and stems that shape a question without saying what it is about.
const ASKING_WORDS: &str = "어떻게 어떡 어떻 어떤 어느 어디 어때 언제 얼마 얼마나 왜 몇 며칠 무엇 무슨 뭐 뭘 뭔 뭔가요 누구 누가 하 되 돼 \
    해 할 한 될 있 없 좋 좋은 같 주 줘 알려 알려줘 알려주 싶 궁금 것 거 게 건 수 때 좀 제일 가장 정도 잘 더 안 못 그 이 저 나 나서 \
    해야 하나요 되나요 하는 하면 하고 하려면 합니까 할까요 돼요 해요 및 또는 그리고 대해 대한 대해서";

fn set(words: &'static str) -> HashSet<&'static str> {
    words.split_whitespace().collect()
}

static PARTICLE_SET: LazyLock<HashSet<&str>> = LazyLock::new(|| set(PARTICLES));

pub fn is_particle(text: &str) -> bool {
    PARTICLE_SET.contains(text)
}

/// The word without its longest particle or ending. At least one syllable is left.
pub fn stem(word: &str) -> &str {
    static ENDINGS: LazyLock<HashSet<&str>> = LazyLock::new(|| set(VERB_ENDINGS));
    without_suffix(word, |suffix| is_particle(suffix) || ENDINGS.contains(suffix))
}

/// The word without its longest particle.
pub fn noun(word: &str) -> &str {
    without_suffix(word, is_particle)
}

fn without_suffix(word: &str, is_suffix: impl Fn(&str) -> bool) -> &str {
    word.char_indices()
        .skip(1)
        .find(|(at, _)| is_suffix(&word[*at..]))
        .map_or(word, |(at, _)| &word[..at])
}

pub fn is_asking_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| set(ASKING_WORDS));
    WORDS.contains(word) || WORDS.contains(stem(word))
}

/// After one of these, a noun such as 가지 is a counter and names nothing.
pub fn is_quantity(word: &str) -> bool {
    ["한", "두", "세", "네", "다섯", "몇", "여러"].contains(&word)
}

pub fn syllables(text: &str) -> usize {
    text.chars().count()
}

/// Each pair of neighbouring characters, or the one character of a shorter word.
pub fn bigrams(word: &str) -> Vec<&str> {
    let bounds: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
    if bounds.len() <= 2 {
        vec![word]
    } else {
        bounds.windows(3).map(|three| &word[three[0]..three[2]]).collect()
    }
}
