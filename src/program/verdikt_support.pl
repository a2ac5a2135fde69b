% What the drivers of Prolog programs share.
:- module(verdikt_support,
          [check_syntax/2, load_program/2, finish_with/1, directive/2, calls/2,
           loading_own_module/1]).

:- meta_predicate finish_with(0).

%!  check_syntax(+Files, -Terms) is det.
%   Reads the files without running them, and exits with 1 after any syntax error.
check_syntax([Entry|Others], Terms) :-
    append(Others, [Entry], Files),
    findall(Term, (member(File, Files), file_term(File, Term)), Terms),
    (   memberchk('$syntax_error', Terms) -> halt(1) ; true ).

file_term(File, Term) :-
    open(File, read, Stream, [encoding(utf8)]),
    (   peek_string(Stream, 2, "#!") -> skip(Stream, 0'\n) ; true ),
    repeat,
    catch(read_term(Stream, Term, [module(user)]), Error,
          (print_message(error, Error), Term = '$syntax_error')),
    (   Term == end_of_file
    ->  !, fail
    ;   nonvar(Term),
        forall((directive(Term, Directive), calls(Directive, Goal)),
               ignore(catch(adopt_syntax(Goal), _, true)))
    ).

% Only directives that change how later clauses are read.
adopt_syntax(op(Priority, Type, Name)) :- op(Priority, Type, user:Name).
adopt_syntax(module(_, Exports)) :-
    forall(member(op(P, T, N), Exports), adopt_syntax(op(P, T, N))).
adopt_syntax(set_prolog_flag(Flag, Value)) :- set_prolog_flag(Flag, Value).
adopt_syntax(Goal) :-
    memberchk(Goal, [use_module(Loaded), use_module(Loaded, _), ensure_loaded(Loaded), Loaded]),
    flatten([Loaded], Sources),
    forall(member(library(Name), Sources), user:use_module(library(Name))).

%!  directive(+Term, -Directive) is semidet.
directive(Term, Directive) :-
    nonvar(Term),
    memberchk(Term, [(:- Directive), (?- Directive)]),
    nonvar(Directive).

%!  calls(+Directive, ?Goal) is nondet.
%   Goal is the directive itself, or stands inside its control constructs.
calls(Directive, _) :- var(Directive), !, fail.
calls(Goal, Goal).
calls(Directive, Goal) :-
    Directive =.. [Control|Parts],
    memberchk(Control, [',', ;, ->, \+, initialization, time, once, ignore, call, catch, forall,
                        findall]),
    member(Part, Parts),
    calls(Part, Goal).

%!  loading_own_module(-Module) is semidet.
%   The term that is being loaded is the program's, and not a library's.
loading_own_module(Module) :-
    prolog_load_context(module, Module),
    module_property(Module, class(user)).

%!  load_program(+Folder, +Files) is det.
%   Loads the entry, which comes first, after the other files.
load_program(Folder, [Entry|Others]) :-
    prompt(_, ''),
    set_prolog_flag(argv, []),
    append(Others, [Entry], Files),
    forall(member(File, Files),
           ( atomic_list_concat([Folder, /, File], Path),
             load_files(user:Path, [if(not_loaded), encoding(utf8)]) )).

%!  finish_with(:Goal)
%   Exits with 0 if Goal succeeds, else with 1.
finish_with(Goal) :-
    catch(Goal, Error, crash(Error)) -> halt(0) ; crash(format("the goal failed", [])).

crash(unwind(halt(Code))) :- !, halt(Code).
crash(Error) :- print_message(error, Error), halt(1).
