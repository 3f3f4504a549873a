//! Follows who is speaking, so that a voice sample is that of the person who agreed to it.

use sayso_core::voices::News;

/// `Ear` tells one speaker from another.
pub struct Recorder<Ear> {
    /// Whose words the room is dealing with.
    speaker: Option<Ear>,
    /// `None` if they agreed by key or by typing, where there is only one microphone.
    agreed: Option<Ear>,
    tapes: Vec<(Ear, Vec<f32>)>,
    take: Option<(Vec<f32>, String)>,
}

impl<Ear> Default for Recorder<Ear> {
    fn default() -> Self {
        Self { speaker: None, agreed: None, tapes: Vec::new(), take: None }
    }
}

impl<Ear: Copy + PartialEq> Recorder<Ear> {
    /// The sound of the words that will next come from this ear.
    pub fn tape(&mut self, ear: Ear, samples: Vec<f32>) {
        self.tapes.retain(|(taped, _)| *taped != ear);
        self.tapes.push((ear, samples));
    }

    /// The room is about to deal with these words.
    pub fn words(&mut self, ear: Ear, text: &str) {
        let tape = self.tapes.extract_if(.., |(taped, _)| *taped == ear).next();
        (self.speaker, self.take) = (Some(ear), tape.map(|(_, samples)| (samples, text.to_owned())));
    }

    /// No sound is kept beyond the utterance that it belongs to.
    pub fn heard(&mut self) {
        (self.speaker, self.take) = (None, None);
    }

    /// Whether it is known whose voice has been agreed to.
    pub fn agree(&mut self, is_call: bool) -> bool {
        self.agreed = self.speaker;
        self.agreed.is_some() || !is_call
    }

    /// The present utterance and its transcript, if they may be kept.
    pub fn take(&mut self) -> Result<(Vec<f32>, String), News> {
        if self.agreed.is_some_and(|ear| Some(ear) != self.speaker) {
            return Err(News::SampleOfAnother);
        }
        self.take.take().ok_or(News::SampleTooShort)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_speech_of_whoever_agreed_is_taken_though_two_talk_at_once() {
        let mut recorder = Recorder::default();
        recorder.words("owner", "Yes.");
        assert!(recorder.agree(true));
        recorder.heard();

        recorder.tape("owner", vec![0.1]);
        recorder.tape("guest", vec![0.2]);
        recorder.words("guest", "Take mine.");
        assert_eq!(recorder.take(), Err(News::SampleOfAnother));
        recorder.heard();
        recorder.words("owner", "My words.");
        assert_eq!(recorder.take(), Ok((vec![0.1], "My words.".into())));
    }

    #[test]
    fn a_key_is_consent_only_where_one_person_can_be_heard() {
        let mut recorder = Recorder::default();
        recorder.words("guest", "Something earlier.");
        recorder.heard();
        assert!(!recorder.agree(true) && recorder.agree(false));
        recorder.tape("owner", vec![0.1]);
        recorder.words("owner", "My words.");
        assert!(recorder.take().is_ok());
    }
}
