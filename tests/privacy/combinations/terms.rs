//! The rules, written from docs/privacy.md and sharing no code with the product.

/// All that bears on what may be known of one student.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Terms {
    /// The mode is full, not attention-only.
    pub expression: bool,
    pub totals_only: bool,
    pub own: Choices,
}

/// What was decided by or for one student.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Choices {
    pub exempt: bool,
    pub consent: bool,
    pub guardian: bool,
    pub study: bool,
    pub clips: bool,
    pub embedding: bool,
}

/// Something that can be known of a student.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fact {
    Consent,
    CameraOn,
    Reading,
    /// An MES, or anything else from expression.
    Expression,
    Flag,
    Nudge,
    AutomaticNudge,
    TutorSignal,
    Prediction,
    Affect,
    FaceStatistics,
    Embedding,
    Measures,
    Picture,
    /// To a check-in, as a study's item.
    StudyAnswer,
    /// To a check-in, anywhere else.
    Answer,
    /// A weight or a column that only the full mode has.
    FullModeSetting,
    /// These two are of a class.
    ClassFigure,
    CheckInTotals,
}

/// Who is told.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Audience {
    /// The student, as it happens.
    Themself,
    /// Teachers, tutor programs and other servers.
    Others,
    /// What is stored, and the exports of it to the student and to a study.
    Records,
}

impl Choices {
    pub fn all() -> impl Iterator<Item = Self> {
        let each = (0..64).map(|bits| {
            let [exempt, consent, guardian, study, clips, embedding] = std::array::from_fn(|bit| bits >> bit & 1 == 1);
            Self { exempt, consent, guardian, study, clips, embedding }
        });
        each.filter(|it| it.study || !(it.clips || it.embedding))
    }

    pub fn is_read(self) -> bool {
        self.consent && self.guardian
    }
}

impl Terms {
    /// A change takes several requests, so meanwhile any mixture of the two may hold.
    pub fn loosest(self, other: Self) -> Self {
        let (a, b) = (self.own, other.own);
        Self {
            expression: self.expression || other.expression,
            totals_only: self.totals_only && other.totals_only,
            own: Choices {
                exempt: a.exempt && b.exempt,
                consent: a.consent || b.consent,
                guardian: a.guardian || b.guardian,
                study: a.study || b.study,
                clips: a.clips || b.clips,
                embedding: a.embedding || b.embedding,
            },
        }
    }

    fn is_in_study(self) -> bool {
        self.expression && self.own.study && self.own.guardian
    }

    /// Whether the fact may be about a time at which these terms held.
    pub fn allow(self, fact: Fact, audience: Audience) -> bool {
        let Self { expression, totals_only, own } = self;
        let is_named = own.is_read() && (!totals_only || audience == Audience::Themself);
        let is_judged = !totals_only && !own.exempt;
        let is_studied = own.is_read() && is_judged && expression;
        match fact {
            Fact::Consent => own.consent,
            Fact::CameraOn => own.is_read(),
            Fact::Reading => is_named,
            Fact::Expression => is_named && expression,
            Fact::Flag | Fact::AutomaticNudge => own.is_read() && is_judged,
            Fact::Nudge => !own.exempt,
            // A prediction needs only the tutor's own log.
            Fact::TutorSignal | Fact::Prediction => is_judged,
            Fact::Affect | Fact::FaceStatistics => is_studied,
            Fact::Embedding => is_studied && own.embedding,
            Fact::Measures => is_studied && own.study,
            Fact::Picture => is_studied && own.clips,
            Fact::StudyAnswer => self.is_in_study(),
            Fact::FullModeSetting => true,
            Fact::Answer | Fact::ClassFigure | Fact::CheckInTotals => false,
        }
    }

    /// Whether a fact that was allowed in its time may be found while these terms hold.
    pub fn still_show(self, fact: Fact, audience: Audience) -> bool {
        let is_hidden = self.totals_only && audience == Audience::Others;
        match fact {
            Fact::Reading | Fact::Flag => !is_hidden,
            Fact::Expression => !is_hidden && self.expression,
            Fact::Affect | Fact::FaceStatistics | Fact::FullModeSetting => self.expression,
            Fact::Embedding => self.is_in_study() && self.own.embedding,
            Fact::Measures | Fact::StudyAnswer => self.is_in_study(),
            Fact::Picture => self.is_in_study() && self.own.clips,
            _ => true,
        }
    }
}
