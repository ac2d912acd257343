//! Fortran's elemental functions, each over the C function of its name and kind.

const FUNCTIONS: [(&str, &str); 5] =
    [("exp", "x"), ("log", "x"), ("sin", "x"), ("cos", "x"), ("pow", "x, y")];

pub fn interfaces() -> String {
    let generic = |(name, _)| {
        format!(
            "interface parlcg_{name}\n    module procedure {name}_f32, {name}_f64\nend interface\n"
        )
    };
    FUNCTIONS.map(generic).concat()
}

pub fn procedures() -> String {
    let procedure = |name, arguments, (bits, kind, suffix)| {
        format!(
            "elemental real({kind}) function {name}_f{bits}({arguments})
    real({kind}), intent(in) :: {arguments}
    interface
        pure real({kind}) function in_c({arguments}) bind(c, name=\"parlcg_{name}{suffix}\")
            import
            real({kind}), value :: {arguments}
        end function
    end interface

    {name}_f{bits} = in_c({arguments})
end function
"
        )
    };
    let kinds = [(32, "c_float", "f"), (64, "c_double", "")];
    FUNCTIONS
        .map(|(name, arguments)| kinds.map(|it| procedure(name, arguments, it)).concat())
        .concat()
}
