//! The syntax tree. It borrows from the source's text and tokens.

use super::lexer::Token;
use crate::diagnostic::Span;

/// An identifier, a dotted path or an operator's symbol.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'s> {
    pub text: &'s str,
    pub span: Span,
}

impl Word<'_> {
    pub(crate) fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }
}

/// Tokens left for a later pass. The last one only marks the end.
pub(crate) type Tokens<'s> = &'s [Token];

pub(crate) struct Class<'s> {
    pub name: Word<'s>,
    pub parent: Option<Word<'s>>,
    pub modifiers: Vec<Modifier<'s>>,
    pub items: Vec<Item<'s>>,
    pub replication: Vec<Replication<'s>>,
    pub defaults: Option<Span>,
}

/// A modifier such as `abstract`, `config(User)` or `native(112)`.
pub(crate) struct Modifier<'s> {
    pub word: Word<'s>,
    pub arguments: Vec<Word<'s>>,
}

pub(crate) enum Item<'s> {
    Const { name: Word<'s>, value: Span },
    Enum { name: Word<'s>, values: Vec<Word<'s>> },
    Struct { name: Word<'s>, parent: Option<Word<'s>>, items: Vec<Item<'s>> },
    Variable(Variable<'s>),
    Function(Function<'s>),
    State(State<'s>),
}

#[derive(Clone)]
pub(crate) enum Type<'s> {
    Named(Word<'s>),
    /// `class<Ancestor>`.
    Class(Word<'s>),
    Array(Box<Type<'s>>),
}

/// A field, a parameter or a local.
#[derive(Clone)]
pub(crate) struct Variable<'s> {
    pub name: Word<'s>,
    pub ty: Type<'s>,
    pub length: Option<Word<'s>>,
    pub modifiers: Vec<Word<'s>>,
    /// The category in `var(Category)`. It is empty for `var()`.
    pub category: Option<&'s str>,
}

pub(crate) struct Function<'s> {
    pub name: Word<'s>,
    /// The modifiers, which include the word `function`, `event` or `operator`.
    pub modifiers: Vec<Modifier<'s>>,
    pub result: Option<Variable<'s>>,
    pub parameters: Vec<Variable<'s>>,
    pub locals: Vec<Variable<'s>>,
    /// The constants among the locals. As in the original, they belong to the class.
    pub constants: Vec<Item<'s>>,
    pub body: Option<Tokens<'s>>,
}

pub(crate) struct State<'s> {
    pub name: Word<'s>,
    pub modifiers: Vec<Modifier<'s>>,
    pub editable: bool,
    pub parent: Option<Word<'s>>,
    pub ignores: Vec<Word<'s>>,
    pub functions: Vec<Function<'s>>,
    pub code: Tokens<'s>,
}

pub(crate) struct Replication<'s> {
    pub reliable: bool,
    pub condition: Tokens<'s>,
    pub names: Vec<Word<'s>>,
}

pub(crate) struct Statement<'s> {
    pub kind: StatementKind<'s>,
    pub span: Span,
}

pub(crate) type Block<'s> = Vec<Statement<'s>>;

pub(crate) enum StatementKind<'s> {
    Block(Block<'s>),
    Expression(Expression<'s>),
    Assign(Expression<'s>, Expression<'s>),
    /// Each `if` and `else if`, then the last `else`.
    If(Vec<(Expression<'s>, Block<'s>)>, Option<Block<'s>>),
    /// A `for`, or a `while`, which has no `first` and no `step`.
    For {
        first: Block<'s>,
        condition: Expression<'s>,
        step: Block<'s>,
        body: Block<'s>,
    },
    Do(Block<'s>, Expression<'s>),
    ForEach(Expression<'s>, Block<'s>),
    Switch(Expression<'s>, Block<'s>),
    /// A `case` with its value, or `default:` with none.
    Case(Option<Expression<'s>>),
    Return(Option<Expression<'s>>),
    Assert(Expression<'s>),
    Goto(Expression<'s>),
    Label(Word<'s>),
    Break,
    Continue,
    Stop,
}

pub(crate) struct Expression<'s> {
    pub kind: ExpressionKind<'s>,
    pub span: Span,
}

type Boxed<'s> = Box<Expression<'s>>;
/// Positional arguments. An omitted one is `None`.
pub(crate) type Arguments<'s> = Vec<Option<Expression<'s>>>;
/// HP1's named arguments, written `[Parameter] value`. They follow the positional ones.
pub(crate) type NamedArguments<'s> = Vec<(Word<'s>, Expression<'s>)>;

pub(crate) enum ExpressionKind<'s> {
    Literal(Literal),
    SelfObject,
    Parenthesized(Boxed<'s>),
    /// A variable, constant or enum value, alone or after a dot.
    Member {
        object: Option<Boxed<'s>>,
        qualifier: Qualifier<'s>,
        name: Word<'s>,
    },
    /// A call, or a cast, which looks the same.
    Call {
        object: Option<Boxed<'s>>,
        qualifier: Qualifier<'s>,
        name: Word<'s>,
        arguments: Arguments<'s>,
        named: NamedArguments<'s>,
    },
    Index(Boxed<'s>, Boxed<'s>),
    /// `class<Ancestor>(value)`.
    MetaCast(Word<'s>, Boxed<'s>),
    New(Arguments<'s>, Boxed<'s>),
    Prefix(Word<'s>, Boxed<'s>),
    Postfix(Word<'s>, Boxed<'s>),
    Binary(Word<'s>, Boxed<'s>, Boxed<'s>),
}

#[derive(Clone, Copy)]
pub(crate) enum Qualifier<'s> {
    Plain,
    Default,
    Static,
    Global,
    Super(Option<Word<'s>>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Int(i32),
    Float(f32),
    Bool(bool),
    String(String),
    Name(String),
    Vector([f32; 3]),
    Rotator([i32; 3]),
    Object { class: String, path: String },
    None,
}
