//! A call's MLS group. The server only proposes, as an external sender; each person is a full member.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use davey::{DaveSession, ProposalsOperationType};
use openmls::prelude::tls_codec::{DeserializeBytes, Serialize, VLBytes};
use openmls::prelude::{
    BasicCredential, ExternalProposal, ExternalSender, GroupId, KeyPackageIn, LeafNodeIndex, MlsMessageIn,
    OpenMlsProvider, ProtocolVersion, SenderExtensionIndex, SignatureScheme,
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
    /// The person whose commit begins the group.
    founder: Option<(u64, DaveSession)>,
    /// One person's commit of the latest proposals, and its welcome.
    rival: Option<(Vec<u8>, Vec<u8>)>,
    /// Those who have left and are still in it.
    departed: Vec<LeafNodeIndex>,
    stage: Stage,
}

#[derive(Clone, Default, PartialEq)]
enum Stage {
    #[default]
    Settled,
    Proposed,
    /// Until the bot is ready for the transition.
    Committed {
        commit: Vec<u8>,
        welcome: Vec<u8>,
    },
}

impl Group {
    pub fn new(channel: u64) -> Self {
        let signer = SignatureKeyPair::new(SignatureScheme::ECDSA_SECP256R1_SHA256).unwrap();
        let (epoch, members, joining, founder, rival, departed, stage) = Default::default();
        Self { channel, signer, epoch, members, joining, founder, rival, departed, stage }
    }

    pub fn external_sender(&self) -> Vec<u8> {
        let sender = ExternalSender::new(self.signer.public().into(), BasicCredential::new(vec![0]).into());
        sender.tls_serialize_detached().unwrap()
    }

    pub fn dissolve(&mut self) {
        (self.epoch, self.members, self.joining, self.founder, self.departed, self.stage) = Default::default();
    }

    pub fn is_changing(&self) -> bool {
        self.stage != Stage::Settled
    }

    /// Returns whether the person was a member, whose removal is now due.
    pub fn see_off(&mut self, user: u64) -> bool {
        let leaf = self.members.remove(&user).and_then(|member| member.own_leaf_index());
        self.departed.extend(leaf);
        leaf.is_some()
    }

    pub fn has_departed(&self) -> bool {
        !self.departed.is_empty()
    }

    /// Takes the bot out and puts it back. Returns the proposals, the commit of one of the people, and its welcome.
    pub fn readmit(&mut self, bot: u64, package: &[u8]) -> Option<[Vec<u8>; 3]> {
        self.transition();
        let group = self.members.values().next().filter(|_| self.stage == Stage::Settled)?.group()?;
        let leaf = group.members().find(|member| member.credential.serialized_content() == bot.to_be_bytes())?.index;
        self.departed.push(leaf);
        let proposals = self.propose(&[], Some(package));
        let (commit, welcome) = self.rival.take()?;
        self.stage = Stage::Committed { commit: commit.clone(), welcome: welcome.clone() };
        Some([proposals, commit, welcome])
    }

    /// The people were there first, so one of them commits. Returns the commit, and the welcome for the bot.
    pub fn form(&mut self, people: &[u64], bot_package: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let (first, others) = people.split_first()?;
        let proposals = self.propose(others, Some(bot_package));
        let mut founder = self.session(*first);
        let made = founder.process_proposals(ProposalsOperationType::APPEND, &proposals, None).unwrap().unwrap();
        self.founder = Some((*first, founder));
        self.stage = Stage::Committed { commit: made.commit.clone(), welcome: made.welcome.clone()? };
        Some((made.commit, made.welcome?))
    }

    /// Returns the proposals, for the bot to commit.
    pub fn propose(&mut self, people: &[u64], bot_package: Option<&[u8]>) -> Vec<u8> {
        self.joining = people.iter().map(|user| (*user, self.session(*user))).collect();
        let packages: Vec<_> = self.joining.values_mut().map(|it| it.create_key_package().unwrap()).collect();
        let (group, sender) = (GroupId::from_slice(&self.channel.to_be_bytes()), SenderExtensionIndex::new(0));
        let (epoch, signer) = (self.epoch.into(), &self.signer);
        let remove = |leaf| {
            let proposal =
                ExternalProposal::new_remove::<OpenMlsRustCrypto>(leaf, group.clone(), epoch, signer, sender);
            proposal.unwrap().tls_serialize_detached().unwrap()
        };
        let add = |package: &[u8]| {
            let package = KeyPackageIn::tls_deserialize_exact_bytes(package).unwrap();
            let package = package.validate(OpenMlsRustCrypto::default().crypto(), ProtocolVersion::Mls10).unwrap();
            let proposal =
                ExternalProposal::new_add::<OpenMlsRustCrypto>(package, group.clone(), epoch, signer, sender);
            proposal.unwrap().tls_serialize_detached().unwrap()
        };
        let additions = packages.iter().map(Vec::as_slice).chain(bot_package).flat_map(add);
        let messages: Vec<u8> = self.departed.drain(..).flat_map(remove).chain(additions).collect();
        self.stage = Stage::Proposed;
        let proposals = VLBytes::new(messages).tls_serialize_detached().unwrap();
        for member in self.members.values_mut() {
            let made = member.process_proposals(ProposalsOperationType::APPEND, &proposals, None).unwrap().unwrap();
            self.rival = Some((made.commit, made.welcome.unwrap_or_default()));
        }
        proposals
    }

    /// Takes a commit with a welcome directly behind it, and returns the commit unless it comes too late.
    pub fn accept(&mut self, both: &[u8]) -> Option<Vec<u8>> {
        let (message, welcome) = MlsMessageIn::tls_deserialize_bytes(both).unwrap();
        if self.stage != Stage::Proposed || message.try_into_protocol_message().unwrap().epoch().as_u64() != self.epoch
        {
            return None;
        }
        let commit = both[..both.len() - welcome.len()].to_vec();
        self.stage = Stage::Committed { commit: commit.clone(), welcome: welcome.to_vec() };
        Some(commit)
    }

    /// Everyone changes to the new keys.
    pub fn transition(&mut self) {
        let Stage::Committed { commit, welcome } = self.stage.clone() else { return };
        self.stage = Stage::Settled;
        self.members.extend(self.founder.take());
        self.members.values_mut().for_each(|member| member.process_commit(&commit).unwrap());
        self.joining.values_mut().for_each(|newcomer| newcomer.process_welcome(&welcome).unwrap());
        self.members.append(&mut self.joining);
        self.epoch += 1;
    }

    pub fn session(&self, user: u64) -> DaveSession {
        let mut session = DaveSession::new(NonZeroU16::MIN, user, self.channel, None).unwrap();
        session.set_external_sender(&self.external_sender()).unwrap();
        session
    }
}
