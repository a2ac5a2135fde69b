% Runs an entry that defines only domino/1: supplies the pedra/2 facts, and prints the answer.
:- module(verdikt_driver, []).
:- use_module(verdikt_support).

:- dynamic loading/0, user:pedra/2.

check :-
    current_prolog_flag(argv, Files),
    check_syntax(Files, Terms),
    (   member(Term, Terms), head(Term, domino(_))
    ->  halt(0)
    ;   format(user_error, "The program does not define domino/1.~n", []),
        halt(1)
    ).

head((Head :- _), Plain) :- !, head(Head, Plain).
head(=>(Head, _), Plain) :- !, head(Head, Plain).
head((Head, _Guard), Plain) :- !, head(Head, Plain).
head(_:Head, Plain) :- !, head(Head, Plain).
head(Head, Head).

run :-
    current_prolog_flag(argv, [Folder|Files]),
    read_facts(Facts),
    % Whatever the entry prints itself is no part of the answer.
    current_output(Answer),
    set_stream(user_error, alias(user_output)),
    set_output(user_error),
    finish_with((load_entry(Folder, Files), supply(Facts), answer(Answer))).

read_facts(Facts) :-
    prompt(_, ''),
    read_term(user_input, Term, []),
    (   Term == end_of_file -> Facts = [] ; Facts = [Term|Rest], read_facts(Rest) ).

load_entry(Folder, Files) :-
    assertz(loading),
    load_program(Folder, Files),
    retractall(loading).

supply(Facts) :-
    (   source_file(Module:domino(_), _),
        \+ predicate_property(Module:domino(_), imported_from(_))
    ->  true
    ;   Module = user
    ),
    retractall(Module:pedra(_, _)),
    forall(member(Fact, Facts), assertz(Module:Fact)),
    nb_setval(verdikt_module, Module).

answer(Stream) :-
    nb_getval(verdikt_module, Module),
    (   Module:domino(Order)
    ->  format(Stream, "L = ~q~n", [Order])
    ;   format(Stream, "false~n", [])
    ),
    flush_output(Stream).

% The author's own trials are dropped: their facts, and directives that would run them.
:- multifile user:term_expansion/2.
user:term_expansion(Term, []) :-
    loading,
    nonvar(Term),
    prolog_load_context(module, Module),
    \+ module_property(Module, class(library)),
    \+ module_property(Module, class(system)),
    trial(Term).

trial((:- Directive)) :- !, runs_trial(Directive).
trial((?- Directive)) :- !, runs_trial(Directive).
trial(Clause) :- head(Clause, pedra(_, _)).

runs_trial(Goal) :- var(Goal), !, fail.
runs_trial(initialization(_, main)).
runs_trial(Goal) :- memberchk(Goal, [main, halt, halt(_), domino(_)]).
runs_trial(Goal) :-
    Goal =.. [Control|Parts],
    memberchk(Control, [',', ;, ->, \+, initialization, time, once, ignore, forall, findall]),
    member(Part, Parts),
    runs_trial(Part).
