//! Compiles an expression or a message, and finds what is wrong with it before it meets any object.

use std::{collections::BTreeMap, ops::Range};

use minijinja::machinery::{
    self, CodeGenerator,
    ast::{BinOpKind, CallArg, CompareOpKind, Expr, Filter, Stmt, UnaryOpKind},
};

use super::{shape::Shape, *};

/// Attributes that are empty in what people write.
const ONLY_FROM_MACHINES: [&str; 2] = ["observed", "pulled_ip"];

/// The likeliest of minijinja's, to suggest for a misspelt one.
const FILTERS: &str = "default first groupby int items join last length list lower map max min named reject rejectattr \
                       replace select selectattr sort split string sum trim unique upper";
const TESTS: &str =
    "defined divisibleby endingwith eq even ge gt in le lower lt matching ne none odd startingwith undefined upper";

pub struct Vetter<'e> {
    pub engine: &'e Engine,
    pub subject: Subject,
    pub sees_reality: bool,
}

impl Vetter<'_> {
    pub fn expression<'f>(&self, text: &'f Spanned<RuleText>) -> Result<Code<'f>, Fault> {
        let tree = machinery::parse_expr(text).map_err(|error| syntax(&error, text, true))?;
        if let Expr::Const(constant) = &tree
            && constant.value.as_str().is_some()
        {
            let why =
                Invalid::new("this is only text, so it says the same of every object").help("drop the inner quotes");
            return Err(Fault { bytes: bytes(&tree), why });
        }
        let (mut walk, mut generator) = (self.walk(), CodeGenerator::new("", text));
        walk.expression(&tree)?;
        generator.compile_expr(&tree);
        Ok(Code::new(text, generator, walk.names))
    }

    pub fn message<'f>(&self, text: &'f Spanned<RuleText>) -> Result<Code<'f>, Fault> {
        let tree = machinery::parse(text, "", Default::default()).map_err(|error| syntax(&error, text, false))?;
        let (mut walk, mut generator) = (self.walk(), CodeGenerator::new("", text));
        walk.statement(&tree)?;
        generator.compile_stmt(&tree);
        Ok(Code::new(text, generator, walk.names))
    }

    fn walk<'f>(&self) -> Walk<'_, 'f> {
        Walk { vetter: self, variables: shape::variables(self.subject), names: BTreeSet::new() }
    }
}

fn syntax(error: &minijinja::Error, text: &str, is_expression: bool) -> Fault {
    let Fault { bytes, why } = engine::fault(error);
    let why = Invalid::new(format!(
        "this is not a valid {}: {}",
        if is_expression { "expression" } else { "message" },
        why.message
    ));
    let why = match text.get(bytes.start..).unwrap_or_default().chars().next() {
        _ if is_expression && text.starts_with("{{") => why.help("write it without `{{` and `}}`"),
        Some('=') => why.help("`==` compares, and `is matching(\"...\")` takes a pattern"),
        Some('&' | '|' | '!') => why.help("write `and`, `or` and `not`"),
        _ => why,
    };
    Fault { bytes, why }
}

struct Walk<'v, 'f> {
    vetter: &'v Vetter<'v>,
    variables: BTreeMap<String, Shape>,
    names: BTreeSet<&'f str>,
}

type Vetted = Result<Shape, Fault>;

impl<'f> Walk<'_, 'f> {
    fn statement(&mut self, statement: &Stmt<'f>) -> Result<(), Fault> {
        let inside: Vec<_> = match statement {
            Stmt::EmitRaw(_) => Vec::new(),
            Stmt::EmitExpr(emit) => return self.expression(&emit.expr).map(drop),
            Stmt::Template(template) => template.children.iter().collect(),
            Stmt::IfCond(choice) => {
                self.expression(&choice.expr)?;
                choice.true_body.iter().chain(&choice.false_body).collect()
            }
            _ => {
                let why = Invalid::new("a message takes `{{ }}` and `{% if %}`, and no other tag");
                return Err(Fault { bytes: 0..0, why: why.help("for a list, write `{{ list | join(\", \") }}`") });
            }
        };
        for statement in inside {
            self.statement(statement)?;
        }
        Ok(())
    }

    /// Checks every part of it, and gives what is known of its value.
    fn expression(&mut self, whole: &Expr<'f>) -> Vetted {
        match whole {
            Expr::Const(constant) => Ok(Shape::of(&constant.value)),
            Expr::Var(variable) => self.variable(variable.id, bytes(whole)),
            Expr::GetAttr(get) => {
                let (owner, end) = (self.expression(&get.expr)?, bytes(whole).end);
                self.attribute(&owner, get.name, end.saturating_sub(get.name.len())..end)
            }
            Expr::GetItem(get) => {
                let owner = self.expression(&get.expr)?;
                self.expression(&get.subscript_expr)?;
                match literal(&get.subscript_expr) {
                    Some(name) => self.attribute(&owner, name, bytes(&get.subscript_expr)),
                    None => Ok(owner.item()),
                }
            }
            Expr::Slice(slice) => {
                self.each([&slice.start, &slice.stop, &slice.step].into_iter().flatten())?;
                self.expression(&slice.expr)
            }
            Expr::UnaryOp(unary) => {
                self.expression(&unary.expr)?;
                Ok(if matches!(unary.op, UnaryOpKind::Not) { Shape::Boolean } else { Shape::Number })
            }
            Expr::BinOp(binary) => {
                let (left, right) = (self.expression(&binary.left)?, self.expression(&binary.right)?);
                // minijinja works out a constant as it compiles, before `Code::new` can step in.
                let is_list = |side: &Expr| side.as_const().is_some_and(|value| value.as_object().is_some());
                if matches!(binary.op, BinOpKind::Mul) && (is_list(&binary.left) || is_list(&binary.right)) {
                    return Err(Fault { bytes: bytes(whole), why: Invalid::new(engine::REPEATED_LIST) });
                }
                operation(binary.op, left, right, &binary.right)
            }
            Expr::Compare(chain) => {
                let mut left = self.expression(&chain.expr)?;
                for link in &chain.ops {
                    let right = self.expression(&link.expr)?;
                    let is_in = matches!(link.op, CompareOpKind::In | CompareOpKind::NotIn);
                    comparison(&left, &if is_in { right.item() } else { right.clone() }, &link.expr)?;
                    left = right;
                }
                Ok(Shape::Boolean)
            }
            Expr::IfExpr(choice) => {
                self.each([&choice.true_expr, &choice.test_expr].into_iter().chain(&choice.false_expr))
            }
            Expr::Filter(filter) => {
                let input = filter.expr.as_ref().map_or(Ok(Shape::Unknown), |input| self.expression(input))?;
                self.require("filter", filter.name, bytes(whole))?;
                self.each(filter.args.iter().map(value_of))?;
                self.filter(filter, input)
            }
            Expr::Test(test) => {
                let input = self.expression(&test.expr)?;
                self.each(test.args.iter().map(value_of))?;
                self.test(test.name, &input, &positional(&test.args), bytes(whole))?;
                Ok(Shape::Boolean)
            }
            Expr::Call(call) => {
                self.function(&call.expr)?;
                self.each(call.args.iter().map(value_of))
            }
            Expr::List(list) => self.list(&list.items),
            Expr::Tuple(tuple) => self.list(&tuple.items),
            Expr::Map(map) => self.each(map.keys.iter().chain(&map.values)),
        }
    }

    fn each<'a>(&mut self, parts: impl Iterator<Item = &'a Expr<'f>>) -> Vetted
    where
        'f: 'a,
    {
        for part in parts {
            self.expression(part)?;
        }
        Ok(Shape::Unknown)
    }

    fn list(&mut self, items: &[Expr<'f>]) -> Vetted {
        let mut shapes = items.iter().map(|item| self.expression(item)).collect::<Result<Vec<_>, _>>()?;
        shapes.dedup();
        Ok(Shape::List(sole(shapes.into_iter()).unwrap_or_default().into()))
    }

    fn variable(&mut self, name: &'f str, bytes: Range<usize>) -> Vetted {
        self.names.insert(name);
        let noun = self.vetter.subject.noun();
        if let Some(shape) = self.variables.get(name) {
            return Ok(shape.clone());
        }
        let help = match (&self.variables[noun], nearest(name, self.variables.keys().map(String::as_str))) {
            (Shape::Map(own), _) if own.contains_key(name) => format!("did you mean `{noun}.{name}`?"),
            _ if name == "null" => "write `none`".into(),
            _ if Subject::nouns().contains(&name) => {
                format!("this rule is for `{noun}`, and has its object under that name")
            }
            (_, Some(meant)) => format!("did you mean `{meant}`?"),
            _ => format!("the rule's object is `{noun}`; text needs quotes"),
        };
        Err(Fault { bytes, why: Invalid::new(format!("nothing is named `{name}`")).help(help) })
    }

    fn attribute(&self, owner: &Shape, name: &str, bytes: Range<usize>) -> Vetted {
        let lacks = |what: &str| Invalid::new(format!("{what} has no attribute {}", quoted(name)));
        let why = match owner {
            Shape::Unknown => return Ok(Shape::Unknown),
            Shape::List(_) if name.parse::<usize>().is_ok() => return Ok(owner.item()),
            Shape::Map(known) => match known.get(name) {
                Some(_) if ONLY_FROM_MACHINES.contains(&name) && !self.vetter.sees_reality => Invalid::new(format!(
                    "`{name}` is written by machines, so a rule that is an error would always find it empty"
                ))
                .help("add `severity: warning`"),
                Some(shape) => return Ok(shape.clone()),
                None => {
                    let names: Vec<_> = known.keys().map(String::as_str).collect();
                    Invalid::new(format!("there is no attribute {}", quoted(name))).help(
                        match nearest(name, names.clone()) {
                            Some(meant) => format!("did you mean `{meant}`?"),
                            None => format!("it has {}", names.join(", ")),
                        },
                    )
                }
            },
            Shape::List(_) => {
                lacks("a list").help("use a filter, such as `| length`, `| named(\"a\")` or `| map(attribute=\"a\")`")
            }
            Shape::Text => {
                lacks("text").help("where this is an object's name, `| named` finds it: `racks | named(device.rack)`")
            }
            Shape::Number | Shape::Boolean => lacks(owner.noun().unwrap_or_default()),
        };
        Err(Fault { bytes, why })
    }

    /// Follows an argument that names an attribute of a list's items, such as `"cable.device"`.
    fn path(&self, item: &Shape, argument: Option<&Expr>) -> Vetted {
        let Some((argument, paths)) = argument.and_then(|it| Some((it, literal(it)?))) else {
            return Ok(Shape::Unknown);
        };
        let mut shape = Shape::Unknown;
        // `sort` takes several.
        for path in paths.split(',') {
            shape = item.clone();
            for name in path.trim().split('.') {
                shape = self.attribute(&shape, name, bytes(argument))?;
            }
        }
        Ok(shape)
    }

    fn filter(&self, filter: &Filter, input: Shape) -> Vetted {
        let (arguments, item) = (positional(&filter.args), input.item());
        let keyword = filter
            .args
            .iter()
            .find_map(|it| if let CallArg::Kwarg("attribute", value) = it { Some(value) } else { None });
        let attribute = match filter.name {
            "selectattr" | "rejectattr" | "groupby" | "sum" => keyword.or(arguments.first().copied()),
            "join" => keyword.or(arguments.get(1).copied()),
            _ => keyword,
        };
        let reached = self.path(&item, attribute)?;
        // The name of a test or a filter, with the arguments that follow it.
        let called = |at: usize| Some((literal(arguments.get(at)?)?, &arguments[at + 1..], bytes(arguments[at])));
        match (filter.name, called(0), called(1)) {
            ("select" | "reject", Some((name, rest, at)), _) => self.test(name, &item, rest, at)?,
            ("selectattr" | "rejectattr", _, Some((name, rest, at))) => self.test(name, &reached, rest, at)?,
            ("map", Some((name, _, at)), _) => self.require("filter", name, at)?,
            ("attr", Some((name, _, at)), _) => return self.attribute(&input, name, at),
            _ => {}
        }
        Ok(match filter.name {
            "select" | "reject" | "selectattr" | "rejectattr" | "sort" | "unique" | "list" => Shape::List(item.into()),
            "reverse" => input,
            "first" | "last" | "min" | "max" | "named" => item,
            "map" => Shape::List(reached.into()),
            "length" | "count" | "int" | "float" => Shape::Number,
            "join" | "lower" | "upper" | "trim" | "replace" | "string" => Shape::Text,
            "split" => Shape::List(Shape::Text.into()),
            "default" | "d" if matches!(input, Shape::List(_)) => input,
            _ => Shape::Unknown,
        })
    }

    fn test(&self, name: &str, input: &Shape, arguments: &[&Expr], at: Range<usize>) -> Result<(), Fault> {
        self.require("test", name, at.clone())?;
        match (name, arguments) {
            ("matching", _) if matches!(input, Shape::List(_) | Shape::Map(_) | Shape::Boolean) => {
                let why =
                    Invalid::new(format!("`matching` takes text, and this is {}", input.noun().unwrap_or_default()));
                Err(Fault {
                    bytes: at,
                    why: why.help("for the items of a list, write `| select(\"matching\", \"...\")`"),
                })
            }
            ("matching", [pattern]) => match literal(pattern).map(|text| self.vetter.engine.patterns.compile(text)) {
                Some(Err(why)) => Err(Fault { bytes: bytes(pattern), why }),
                _ => Ok(()),
            },
            ("matching", _) => Err(Fault { bytes: at, why: Invalid::new("`matching` takes one pattern") }),
            (
                "eq" | "equalto" | "==" | "ne" | "!=" | "lt" | "<" | "le" | "<=" | "gt" | ">" | "ge" | ">=",
                [other @ Expr::Const(constant)],
            ) => comparison(input, &Shape::of(&constant.value), other),
            _ => Ok(()),
        }
    }

    /// `kind` is `filter` or `test`.
    fn require(&self, kind: &str, name: &str, bytes: Range<usize>) -> Result<(), Fault> {
        if self.vetter.engine.has(kind, name) {
            return Ok(());
        }
        let meant = match name {
            "match" | "matches" | "search" | "regex" | "regex_search" if kind == "test" => Some("matching"),
            "len" | "size" => Some("length"),
            _ => nearest(name, if kind == "test" { TESTS } else { FILTERS }.split(' ')),
        };
        let mut why = Invalid::new(format!("there is no {kind} {}", quoted(name)));
        if kind == "filter" && self.vetter.engine.has("test", name) {
            why = why.help(format!("it is a test: write `is {name}`"));
        } else if let Some(meant) = meant {
            why = why.help(format!("did you mean `{meant}`?"));
        }
        Err(Fault { bytes, why })
    }

    fn function(&self, called: &Expr) -> Result<(), Fault> {
        let why = match called {
            Expr::Var(function) if self.vetter.engine.has_function(function.id) => return Ok(()),
            Expr::Var(function) => Invalid::new(format!("there is no function `{}`", function.id)),
            _ => Invalid::new("values have no methods"),
        };
        let help = "use a filter or a test, such as `| length` or `is startingwith(\"a\")`";
        Err(Fault { bytes: bytes(called), why: why.help(help) })
    }
}

fn operation(operator: BinOpKind, left: Shape, right: Shape, at: &Expr) -> Vetted {
    use BinOpKind::*;
    match operator {
        Eq | Ne | Lt | Lte | Gt | Gte => comparison(&left, &right, at).map(|()| Shape::Boolean),
        In => comparison(&left, &right.item(), at).map(|()| Shape::Boolean),
        Concat => Ok(Shape::Text),
        Add | ScAnd | ScOr if left == right => Ok(left),
        _ => Ok(Shape::Unknown),
    }
}

/// minijinja compares any two values, so that `subnet.vlan == 15` would be false for ever, in silence.
fn comparison(left: &Shape, right: &Shape, at: &Expr) -> Result<(), Fault> {
    let (Some(one), Some(other)) = (left.noun(), right.noun()) else { return Ok(()) };
    if one == other {
        return Ok(());
    }
    let mut why =
        Invalid::new(format!("this compares {one} with {other}, which gives the same answer for every object"));
    match (left, right) {
        (Shape::Map(known), _) | (_, Shape::Map(known)) => {
            let names: Vec<_> = known.keys().map(String::as_str).collect();
            why = why.help(format!("compare one of the map's attributes: {}", names.join(", ")));
        }
        (Shape::List(_), _) | (_, Shape::List(_)) => why = why.help("use `| length`, or `in`"),
        _ => {}
    }
    Err(Fault { bytes: bytes(at), why })
}

fn bytes(expression: &Expr) -> Range<usize> {
    let span = expression.span();
    span.start_offset as usize..span.end_offset as usize
}

fn literal<'a>(expression: &'a Expr) -> Option<&'a str> {
    if let Expr::Const(constant) = expression { constant.value.as_str() } else { None }
}

fn value_of<'a, 'f>(argument: &'a CallArg<'f>) -> &'a Expr<'f> {
    let (CallArg::Pos(value) | CallArg::Kwarg(_, value) | CallArg::PosSplat(value) | CallArg::KwargSplat(value)) =
        argument;
    value
}

fn positional<'a, 'f>(arguments: &'a [CallArg<'f>]) -> Vec<&'a Expr<'f>> {
    arguments.iter().filter(|argument| matches!(argument, CallArg::Pos(_))).map(value_of).collect()
}
