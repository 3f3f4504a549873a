//! Times phrases for bench/kokoro.py: `kokoro_time MODEL SPEAKER THREADS FOLDER`, with a line of ids for each on
//! standard input. Prints the likely pace and then when each phrase's steps ended, and leaves the sound in the folder
//! as raw floats.

use std::error::Error;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, io};

use sayso_kokoro::{Kokoro, STYLE, likely_pace};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, model, speaker, threads, folder] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: kokoro_time MODEL SPEAKER THREADS FOLDER".into());
    };
    let kokoro = Kokoro::load(Path::new(model), threads.parse()?)?;
    let styles: Vec<f32> = fs::read(speaker)?.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
    println!("{}", likely_pace(threads.parse()?));
    for line in io::stdin().lines() {
        let ids = line?.split(' ').map(str::parse).collect::<Result<Vec<i32>, _>>()?;
        let began = Instant::now();
        let mut phrase = kokoro.phrase(&ids, &styles.as_chunks::<STYLE>().0[ids.len()], 1.0);
        let mut times = Vec::new();
        let sound = loop {
            let sound = phrase.step()?;
            times.push(began.elapsed().as_secs_f32());
            if let Some(sound) = sound {
                break sound;
            }
        };
        fs::write(Path::new(folder).join("sound"), Vec::from_iter(sound.into_iter().flat_map(f32::to_le_bytes)))?;
        println!("{times:?}");
    }
    Ok(())
}
