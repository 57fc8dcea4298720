//! From a clip to the picture of it that Whisper reads: loudness by pitch, every 10 ms.

use std::f32::consts::TAU;
use std::io::Cursor;

use anyhow::{Context, ensure};
use realfft::RealFftPlanner;
use rubato::{FftFixedIn, Resampler};
use symphonia::core::audio::SampleBuffer;
use symphonia::core::io::MediaSourceStream;

pub const RATE: usize = 16_000;
pub const HOP: usize = 160;
pub const BANDS: usize = 80;
pub const LONGEST_SECONDS: usize = 30;
const WINDOW: usize = 400;
const RATES: std::ops::RangeInclusive<usize> = 4000..=192_000;

/// One channel at `RATE`.
pub fn samples(clip: Vec<u8>) -> anyhow::Result<Vec<f32>> {
    let unreadable =
        "it is no WAV, FLAC, MP3 or Ogg Vorbis clip (Opus and WebM need --transcribe-base-url)";
    let source = MediaSourceStream::new(Box::new(Cursor::new(clip)), Default::default());
    let (hint, format, metadata, decoding) = Default::default();
    let probed = symphonia::default::get_probe().format(&hint, source, &format, &metadata);
    let mut format = probed.ok().context(unreadable)?.format;
    let track = &format.default_track().context(unreadable)?.codec_params;
    let rate = track.sample_rate.map(|own| own as usize).filter(|own| RATES.contains(own));
    let decoder = symphonia::default::get_codecs().make(track, &decoding).ok();
    let ((rate, mut decoder), mut mono) = (rate.zip(decoder).context(unreadable)?, Vec::new());
    // A recorder that streams cannot write the length first, so the clip ends where its bytes do.
    while let Ok(packet) = format.next_packet() {
        let Ok(sound) = decoder.decode(&packet) else { continue };
        let channels = sound.spec().channels.count().max(1);
        let mut buffer = SampleBuffer::<f32>::new(sound.capacity() as u64, *sound.spec());
        buffer.copy_interleaved_ref(sound);
        let mean = |all: &[f32]| (all.iter().sum::<f32>() / channels as f32).clamp(-1.0, 1.0);
        mono.extend(buffer.samples().chunks(channels).map(mean).filter(|own| !own.is_nan()));
        ensure!(
            mono.len() <= rate * LONGEST_SECONDS + rate / 2,
            "it is longer than {LONGEST_SECONDS} seconds"
        );
    }
    if rate == RATE {
        return Ok(mono);
    }
    let chunk = rate / 10;
    let (mut resampler, mut resampled) = (FftFixedIn::new(rate, RATE, chunk, 1, 1)?, Vec::new());
    // The last chunk brings out what the filter still holds.
    mono.resize(mono.len().next_multiple_of(chunk) + chunk, 0.0);
    for part in mono.chunks(chunk) {
        resampled.extend(resampler.process(&[part], None)?.concat());
    }
    Ok(resampled)
}

/// `frames` rows of `BANDS`. What lies past the samples is silence.
pub fn spectrogram(samples: &[f32], frames: usize) -> Vec<f32> {
    let (transform, filters) = (RealFftPlanner::new().plan_fft_forward(WINDOW), mel_filters());
    let hann =
        Vec::from_iter((0..WINDOW).map(|at| 0.5 - 0.5 * (TAU * at as f32 / WINDOW as f32).cos()));
    let (mut spectrum, mut levels) = (transform.make_output_vec(), Vec::new());
    for frame in 0..frames {
        let sample =
            |at: usize| samples.get((frame * HOP + at).abs_diff(WINDOW / 2)).unwrap_or(&0.0);
        let mut window = Vec::from_iter((0..WINDOW).map(|at| hann[at] * sample(at)));
        transform.process(&mut window, &mut spectrum).expect("the lengths are its own");
        levels.extend(filters.iter().map(|filter| {
            let power: f32 =
                filter.iter().zip(&spectrum).map(|(share, bin)| share * bin.norm_sqr()).sum();
            power.max(1e-10).log10()
        }));
    }
    let floor = levels.iter().copied().fold(f32::MIN, f32::max) - 8.0;
    levels.into_iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect()
}

/// Triangles of equal area on Slaney's scale, which is linear up to 1 kHz.
fn mel_filters() -> Vec<Vec<f32>> {
    let (knee, step) = (15.0, 6.4f32.ln() / 27.0);
    let top = knee + (RATE as f32 / 2000.0).ln() / step;
    let hertz = |edge: usize| match top * edge as f32 / (BANDS + 1) as f32 {
        mel if mel < knee => mel * 1000.0 / knee,
        mel => 1000.0 * ((mel - knee) * step).exp(),
    };
    let filter = |band: usize| {
        let [low, middle, high] = [band, band + 1, band + 2].map(hertz);
        let share = move |pitch: f32| {
            ((pitch - low) / (middle - low)).min((high - pitch) / (high - middle))
        };
        let pitches = (0..=WINDOW / 2).map(|bin| (bin * RATE / WINDOW) as f32);
        pitches.map(|pitch| share(pitch).max(0.0) * 2.0 / (high - low)).collect()
    };
    (0..BANDS).map(filter).collect()
}
