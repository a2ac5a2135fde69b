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
    ->  format(string(Answer), "L = ~q", [Order])
    ;   Answer = "false"
    ),
    % `told` leads the entry's own printing back to this stream.
    flush_output(Stream),
    seek(Stream, 0, bof, _),
    set_end_of_stream(Stream),
    writeln(Stream, Answer),
    flush_output(Stream).

% The author's own trials are dropped: their facts, and directives that would run them.
:- multifile user:term_expansion/2, user:goal_expansion/2.
user:term_expansion(Term, []) :-
    loading,
    nonvar(Term),
    loading_own_module(_),
    trial(Term).

% A trial under another name still runs, but must not end the program.
user:goal_expansion(halt, verdikt_driver:halt_unless_loading) :- loading, loading_own_module(_).

halt_unless_loading :- ( loading -> true ; halt(0) ).

trial(Term) :- directive(Term, Directive), !, calls(Directive, Goal), belongs_to_trial(Goal).
trial(Clause) :- head(Clause, pedra(_, _)).

belongs_to_trial(Goal) :- memberchk(Goal, [main, halt, halt(_), domino(_)]).
belongs_to_trial(include(File)) :- \+ exists_source(File).
