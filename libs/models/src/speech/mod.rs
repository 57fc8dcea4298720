//! A spoken question as text, in Korean or English.

mod sound;
mod tokens;
mod whisper;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::ensure;
use sound::{HOP, RATE};
use tokens::{EARLIER, END, ENGLISH, KOREAN, NO_SPEECH, NO_TIMES, START, TRANSCRIBE, Vocabulary};
use tokio::sync::Semaphore;
use whisper::{MOST_POSITIONS, POSITION_STEP, Said, Whisper};

use smartfarm_schemas::tongue::Tongue;

use crate::weights::Weights;
use crate::{Endpoint, ModelError, Priority, failed};

pub const MOST_CLIP_BYTES: usize = 10 << 20;
/// Whisper was trained on 30 seconds, which take three times as long to read. With less than this it repeats itself.
const LEAST_SECONDS: usize = 10;
const SILENCE_AFTER_SECONDS: usize = 3;
const MOST_PRIMING_TOKENS: usize = 200;
/// Nobody speaks faster, so more is the model going round in a circle.
const MOST_TOKENS_A_SECOND: usize = 12;
/// Of full scale.
const FAINTEST_SPEECH: f32 = 0.003;
const LIKELIEST_SILENCE: f32 = 0.6;
const MOST_WAITING: usize = 8;

/// What growers say and Whisper seldom heard.
const ENGLISH_WORDS: &str = "Greenhouse questions: house 1, daytime temperature, max temp, peak CO2, mean humidity, RH, daily lows and highs, \
    day-night difference, radiation sum, daily light integral, DLI, degree days, VPD, EC, pH, DIF, heating setpoint, mol of light, \
    kg/ha, dilution, PHI, vents, sprayed, botrytis, grey mould, aphids.";
const KOREAN_WORDS: &str = "온실 질문: 1동, 2동, 온도, 습도, 이산화탄소, 환기, 난방, 양액, 방제, 정식, 잿빛곰팡이병, 진딧물.";

type Model = Result<(Whisper, Vocabulary), ModelError>;
type Lazy = LazyLock<Model, Box<dyn FnOnce() -> Model + Send>>;

#[derive(Clone)]
pub struct Transcriber(Backend);

#[derive(Clone)]
enum Backend {
    /// It is loaded for the first clip, so a farm that sends none pays no memory for it.
    Local(Arc<Lazy>),
    Remote(Endpoint),
}

/// What is known of a clip before it is heard.
#[derive(Default)]
pub struct Hints {
    pub language: Option<Tongue>,
    /// The farm's zones, crops and products.
    pub names: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SpeechError {
    #[error("the clip cannot be read: {0}")]
    Clip(String),
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// The extension of a clip's format. None for anything else.
pub fn audio_format(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Some("wav"),
        [b'O', b'g', b'g', b'S', 0, ..] => Some("ogg"),
        [b'f', b'L', b'a', b'C', 0 | 0x80, ..] => Some("flac"),
        [b'I', b'D', b'3', 2..=4, ..] | [0xff, 0xe2..=0xfb, ..] => Some("mp3"),
        [0x1a, 0x45, 0xdf, 0xa3, ..] => Some("webm"),
        _ => None,
    }
}

impl Transcriber {
    /// `folder` holds the safetensors and the tokenizer of a multilingual Whisper.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let (weights, tokenizer) = (Weights::open(folder)?, folder.join("tokenizer.json"));
        ensure!(
            Whisper::fits(&weights) && tokenizer.is_file(),
            "{} does not hold a multilingual Whisper, from tiny to large-v2, with its tokenizer.json",
            folder.display()
        );
        let load = move || {
            Ok((
                Whisper::new(weights).map_err(failed)?,
                Vocabulary::read(&tokenizer).map_err(failed)?,
            ))
        };
        Ok(Self(Backend::Local(Arc::new(LazyLock::new(Box::new(load))))))
    }

    pub fn remote(endpoint: Endpoint) -> Self {
        Self(Backend::Remote(endpoint))
    }

    /// Empty if nobody speaks.
    pub async fn transcribe(&self, clip: Vec<u8>, hints: Hints) -> Result<String, SpeechError> {
        static WAITING: Semaphore = Semaphore::const_new(MOST_WAITING);
        static TURN: Semaphore = Semaphore::const_new(1);
        if clip.len() > MOST_CLIP_BYTES {
            return Err(SpeechError::Clip(format!(
                "it is larger than {} MiB",
                MOST_CLIP_BYTES >> 20
            )));
        }
        let format = audio_format(&clip)
            .ok_or(SpeechError::Clip("it is no WAV, Ogg, FLAC, MP3 or WebM file".into()))?;
        let model = match &self.0 {
            Backend::Remote(endpoint) => return Ok(endpoint.transcribe(&clip, format).await?),
            Backend::Local(model) => model.clone(),
        };
        let _place = WAITING
            .try_acquire()
            .map_err(|_| ModelError::Unavailable("too many clips at once".into()))?;
        // The thread holds it, since it goes on when its caller hangs up.
        let turn = TURN.acquire().await;
        let work = move || {
            let _turn = turn;
            let samples =
                sound::samples(clip).map_err(|error| SpeechError::Clip(error.to_string()))?;
            if samples.iter().all(|sample| sample.abs() < FAINTEST_SPEECH) {
                return Ok(String::new());
            }
            let (whisper, vocabulary) = model.as_ref().as_ref().map_err(Clone::clone)?;
            // On the pool's threads, each layer offers half of its work to another.
            Ok(rayon::scope(|_| write_down(whisper, vocabulary, &samples, &hints))
                .map_err(failed)?)
        };
        Priority::Question.run(work).await?
    }
}

fn write_down(
    whisper: &Whisper,
    vocabulary: &Vocabulary,
    samples: &[f32],
    hints: &Hints,
) -> anyhow::Result<String> {
    let seconds = samples.len().div_ceil(RATE);
    let positions = (seconds + SILENCE_AFTER_SECONDS).max(LEAST_SECONDS) * RATE / HOP / 2;
    let positions = positions.next_multiple_of(POSITION_STEP).min(MOST_POSITIONS);
    let heard = whisper.hear(&sound::spectrogram(samples, 2 * positions))?;
    let opening = whisper.next(&heard, &mut Said::default(), &[START])?;
    let against_silence: f32 = opening.iter().map(|score| (score - opening[NO_SPEECH]).exp()).sum();
    if 1.0 / against_silence > LIKELIEST_SILENCE {
        return Ok(String::new());
    }
    let is_korean =
        hints.language.map_or(opening[KOREAN] > opening[ENGLISH], |own| own == Tongue::Ko);
    let (language, usual) =
        if is_korean { (KOREAN, KOREAN_WORDS) } else { (ENGLISH, ENGLISH_WORDS) };
    let names = hints.names.iter().filter(|name| name.is_ascii() != is_korean).map(String::as_str);
    let mut priming = vocabulary
        .ids(&format!("{usual} {}.", Vec::from_iter(names).join(", ")).replace(". .", "."));
    priming.truncate(MOST_PRIMING_TOKENS);
    let mut unread = [&[EARLIER], &priming[..], &[START, language, TRANSCRIBE, NO_TIMES]].concat();
    let (mut said, mut written) = (Said::default(), Vec::new());
    let may_follow =
        Vec::from_iter((0..END).filter(|id| !vocabulary.is_no_speech(*id)).chain([END]));
    for _ in 0..((seconds + 1) * MOST_TOKENS_A_SECOND).min(240) {
        let scores = whisper.next(&heard, &mut said, &unread)?;
        match may_follow.iter().copied().max_by(|a, b| scores[*a].total_cmp(&scores[*b])) {
            Some(END) | None => return Ok(vocabulary.text(&written)),
            Some(id) => unread = vec![id],
        }
        written.extend(&unread);
    }
    Ok(String::new())
}
