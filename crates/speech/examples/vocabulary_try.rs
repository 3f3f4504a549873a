//! Indexes a project, restores each line of standard input, and prints what changed and how long it all took.

use std::error::Error;
use std::io::stdin;
use std::sync::mpsc;
use std::time::Instant;

use sayso_speech::{Models, Vocabulary};

fn main() -> Result<(), Box<dyn Error>> {
    let project = std::env::args_os().nth(1).ok_or("usage: vocabulary_try PROJECT < SENTENCES")?;
    let models = Models::new(std::env::var_os("SAYSO_MODELS").map(Into::into), |_| {})?;
    let (notify, ready) = mpsc::channel();
    let began = Instant::now();
    let vocabulary = Vocabulary::start(project.as_ref(), &models, Vec::new(), Vec::new(), move || {
        let _ = notify.send(());
    });
    let started = began.elapsed();
    ready.recv()?;
    println!("started in {started:.1?}, indexed in {:.1?}, hints {:?}", began.elapsed(), vocabulary.hints());

    let (mut times, mut words, mut changed) = (Vec::new(), 0, 0);
    for line in stdin().lines() {
        let (line, began) = (line?, Instant::now());
        let restored = vocabulary.restore(&line);
        times.push(began.elapsed());
        words += line.split_whitespace().count();
        if restored != line {
            changed +=
                line.split_whitespace().filter(|word| restored.split_whitespace().all(|kept| kept != *word)).count();
            println!("- {line}\n+ {restored}");
        }
    }
    times.sort();
    if let (Some(median), Some(most)) = (times.get(times.len() / 2), times.last()) {
        println!("{changed} of {words} words changed; a line took {median:.1?} (median), at most {most:.1?}");
    }
    Ok(())
}
