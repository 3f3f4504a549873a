//! A call's MLS group. The server only proposes, as an external sender; each person is a full member.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use davey::{DaveSession, ProposalsOperationType};
use openmls::prelude::tls_codec::{DeserializeBytes, Serialize, VLBytes};
use openmls::prelude::{
    BasicCredential, ExternalProposal, ExternalSender, GroupId, KeyPackageIn, MlsMessageIn, OpenMlsProvider,
    ProtocolVersion, SenderExtensionIndex, SignatureScheme,
};
use openmls_basic_credential::SignatureKeyPair;
use openmls_rust_crypto::OpenMlsRustCrypto;

pub struct Group {
    channel: u64,
    signer: SignatureKeyPair,
    epoch: u64,
    pub members: BTreeMap<u64, DaveSession>,
    /// Those whom the bot has been asked to add.
    joining: BTreeMap<u64, DaveSession>,
    /// The bot's commit and welcome, until it is ready for the transition.
    committed: Option<(Vec<u8>, Vec<u8>)>,
}

impl Group {
    pub fn new(channel: u64) -> Self {
        let signer = SignatureKeyPair::new(SignatureScheme::ECDSA_SECP256R1_SHA256).unwrap();
        Self { channel, signer, epoch: 0, members: BTreeMap::new(), joining: BTreeMap::new(), committed: None }
    }

    pub fn external_sender(&self) -> Vec<u8> {
        let sender = ExternalSender::new(self.signer.public().into(), BasicCredential::new(vec![0]).into());
        sender.tls_serialize_detached().unwrap()
    }

    pub fn dissolve(&mut self) {
        (self.epoch, self.members, self.joining, self.committed) = Default::default();
    }

    pub fn is_changing(&self) -> bool {
        !self.joining.is_empty()
    }

    /// The people were there first, so one of them commits. Returns the welcome for the bot.
    pub fn form(&mut self, people: &[u64], bot_package: &[u8]) -> Option<Vec<u8>> {
        let (first, others) = people.split_first()?;
        let proposals = self.propose(others, Some(bot_package));
        let mut founder = self.session(*first);
        let made = founder.process_proposals(ProposalsOperationType::APPEND, &proposals, None).unwrap().unwrap();
        self.members.insert(*first, founder);
        self.committed = Some((made.commit, made.welcome.clone()?));
        self.transition();
        made.welcome
    }

    /// Returns the proposals, for the bot to commit.
    pub fn propose(&mut self, people: &[u64], bot_package: Option<&[u8]>) -> Vec<u8> {
        self.joining = people.iter().map(|user| (*user, self.session(*user))).collect();
        let packages: Vec<_> = self.joining.values_mut().map(|it| it.create_key_package().unwrap()).collect();
        let add = |package: &[u8]| {
            let package = KeyPackageIn::tls_deserialize_exact_bytes(package).unwrap();
            let package = package.validate(OpenMlsRustCrypto::default().crypto(), ProtocolVersion::Mls10).unwrap();
            let (group, sender) = (GroupId::from_slice(&self.channel.to_be_bytes()), SenderExtensionIndex::new(0));
            let proposal =
                ExternalProposal::new_add::<OpenMlsRustCrypto>(package, group, self.epoch.into(), &self.signer, sender);
            proposal.unwrap().tls_serialize_detached().unwrap()
        };
        let messages: Vec<u8> = packages.iter().map(Vec::as_slice).chain(bot_package).flat_map(add).collect();
        let proposals = VLBytes::new(messages).tls_serialize_detached().unwrap();
        for member in self.members.values_mut() {
            member.process_proposals(ProposalsOperationType::APPEND, &proposals, None).unwrap();
        }
        proposals
    }

    /// Takes a commit with a welcome directly behind it, and returns the commit.
    pub fn accept(&mut self, both: &[u8]) -> Vec<u8> {
        let (_, welcome) = MlsMessageIn::tls_deserialize_bytes(both).unwrap();
        let commit = both[..both.len() - welcome.len()].to_vec();
        self.committed = Some((commit.clone(), welcome.to_vec()));
        commit
    }

    /// Everyone changes to the new keys.
    pub fn transition(&mut self) {
        let Some((commit, welcome)) = self.committed.take() else { return };
        self.members.values_mut().for_each(|member| member.process_commit(&commit).unwrap());
        self.joining.values_mut().for_each(|newcomer| newcomer.process_welcome(&welcome).unwrap());
        self.members.append(&mut self.joining);
        self.epoch += 1;
    }

    fn session(&self, user: u64) -> DaveSession {
        let mut session = DaveSession::new(NonZeroU16::MIN, user, self.channel, None).unwrap();
        session.set_external_sender(&self.external_sender()).unwrap();
        session
    }
}
