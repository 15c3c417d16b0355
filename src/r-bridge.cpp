#include "r-bridge.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "pages.h"
#include "scan.h"

namespace slrmle {
namespace {

// Asking a compact 1:n for its pointer would expand it, so it is recognised
// through its values. Returns an absent column for anything else.
template <typename Value>
Column as_sequence(SEXP values,
                   R_xlen_t (*get_region)(SEXP, R_xlen_t, R_xlen_t, Value*)) {
  const R_xlen_t length = Rf_xlength(values);
  constexpr auto kCount = static_cast<R_xlen_t>(kBlockRows);
  std::array<Value, kBlockRows> region{};
  if (length <= kCount || get_region(values, 0, 2, region.data()) != 2) {
    return {};
  }
  const double first = region[0];
  const double step = region[1] - first;
  if (std::abs(step) != 1 || first != std::floor(first) ||
      first == NA_INTEGER || first + step * double(length - 1) == NA_INTEGER) {
    return {};
  }
  for (R_xlen_t begin = 0; begin < length; begin += kCount) {
    const R_xlen_t count = get_region(values, begin, kCount, region.data());
    const double start = first + step * static_cast<double>(begin);
    for (int i = 0; i < count; ++i) {
      if (region[i] != start + step * i) {
        return {};
      }
    }
    if (begin % (kCount * kCount) == 0) {
      Rcpp::checkUserInterrupt();
    }
  }
  return {Column::Type::sequence, nullptr, first, step};
}

// R keeps one copy of each string, so names compare by address. A small fit
// looks up twenty, and asking R for each would take longer than its rows do.
SEXP interned(const char* name) {
  struct Entry {
    const char* text;
    SEXP string;
  };
  static std::array<Entry, 509> recent{};
  Entry& entry = recent[reinterpret_cast<std::uintptr_t>(name) % recent.size()];
  if (entry.text == nullptr || std::strcmp(entry.text, name) != 0) {
    SEXP string = PRINTNAME(Rf_install(name));
    entry = {CHAR(string), string};
  }
  return entry.string;
}

}  // namespace

std::size_t length_of(SEXP value) {
  return static_cast<std::size_t>(Rf_xlength(value));
}

const void* values_of(SEXP vector) {
  const void* data = DATAPTR_OR_NULL(vector);
  if (data == nullptr) {
    Rcpp::unwindProtect([&] {
      data = DATAPTR_RO(vector);
      return R_NilValue;
    });
  }
  return data;
}

Column as_column(SEXP values) {
  const int type = TYPEOF(values);
  if (type == NILSXP) {
    return {};
  }
  if (type != REALSXP && type != INTSXP && type != LGLSXP) {
    Rcpp::stop("A column must hold numbers.");
  }
  const bool is_integer64 =
      type == REALSXP && Rf_inherits(values, "integer64") != FALSE;
  const void* data = DATAPTR_OR_NULL(values);
  if (data == nullptr) {
    const Column sequence = type == INTSXP
                                ? as_sequence<int>(values, INTEGER_GET_REGION)
                            : type == REALSXP && !is_integer64
                                ? as_sequence<double>(values, REAL_GET_REGION)
                                : Column{};
    if (sequence.present()) {
      return sequence;
    }
    data = values_of(values);
  }
  if (type != REALSXP) {
    return {Column::Type::integer, data};
  }
  return {is_integer64 ? Column::Type::integer64 : Column::Type::real, data};
}

Names::Names(SEXP vector, int type) {
  SEXP names =
      TYPEOF(vector) == type ? Rf_getAttrib(vector, R_NamesSymbol) : R_NilValue;
  if (names != R_NilValue) {
    begin_ = STRING_PTR_RO(names);
    end_ = begin_ + Rf_xlength(names);
  }
}

R_xlen_t Names::position_of(const char* name) const {
  const SEXP* found = std::find(begin_, end_, interned(name));
  return found == end_ ? -1 : found - begin_;
}

SEXP Fields::operator[](const char* name) const {
  const R_xlen_t at = names_.position_of(name);
  return at < 0 ? R_NilValue : VECTOR_ELT(list_, at);
}

void Fields::set(const char* name, SEXP value) const {
  const Rcpp::Shield<SEXP> guard(value);
  const R_xlen_t at = names_.position_of(name);
  if (at < 0) {
    Rcpp::stop("There is no field called %s.", name);
  }
  SET_VECTOR_ELT(list_, at, value);
}

Rows as_rows(SEXP columns) {
  const Fields fields(columns);
  Rows rows;
  bool counted = false;
  const auto column = [&](const char* name) {
    SEXP values = fields[name];
    if (values != R_NilValue) {
      if (counted && length_of(values) != rows.count) {
        Rcpp::stop("The columns differ in length.");
      }
      rows.count = length_of(values);
      counted = true;
    }
    return as_column(values);
  };
  rows.x = column("x");
  rows.y = column("y");
  rows.weight = column("weights");
  rows.offset = column("offset");
  return rows;
}

Shape shape_of(SEXP fit) {
  SEXP flags = field(field(fit, "design"), "shape");
  const Names names(flags, LGLSXP);
  const auto flag = [&](const char* name) {
    const R_xlen_t at = names.position_of(name);
    if (at < 0) {
      Rcpp::stop("The fit's design is damaged. Fit the model again.");
    }
    return LOGICAL_ELT(flags, at) != 0;
  };
  return {flag("intercept"), flag("slope"), flag("whole_x"), flag("whole_y")};
}

Recycled::Recycled(SEXP values) : size_(length_of(values)) {
  if (size_ > 0) {
    if (TYPEOF(values) != REALSXP) {
      Rcpp::stop("Expected doubles.");
    }
    values_ = static_cast<const double*>(values_of(values));
  }
}

Summary only_summary(SEXP summary) {
  const Summaries summaries(summary);
  if (summaries.size() != 1) {
    Rcpp::stop("Expected the summary of one fit.");
  }
  return summaries[0];
}

SEXP constant_strings(const std::vector<const char*>& strings) {
  const Rcpp::CharacterVector vector(strings.begin(), strings.end());
  R_PreserveObject(vector);
  MARK_NOT_MUTABLE(vector);
  return vector;
}

SEXP allocate(SEXPTYPE type, std::size_t length) {
  const auto count = static_cast<R_xlen_t>(length);
  if (length <= kTaskRows) {
    return Rf_allocVector(type, count);
  }
  // Returning the vector through unwindProtect, or holding it in an Rcpp class,
  // would mark it as shared, and R would copy it to add names.
  SEXP vector = R_NilValue;
  Rcpp::unwindProtect([&] {
    vector = Rf_allocVector(type, count);
    return R_NilValue;
  });
  if (type == REALSXP) {
    ask_for_huge_pages(REAL(vector), length * sizeof(double));
  } else if (type == INTSXP) {
    ask_for_huge_pages(INTEGER(vector), length * sizeof(int));
  }
  return vector;
}

SEXP allocate_matrix(std::size_t rows, std::size_t columns) {
  constexpr std::size_t kLimit = std::numeric_limits<int>::max();
  if (rows > kLimit || columns > kLimit) {
    Rcpp::stop("A result holds at most 2^31 - 1 rows or fits. Work in parts.");
  }
  const Rcpp::Shield<SEXP> matrix(allocate(REALSXP, rows * columns));
  const Rcpp::IntegerVector dim{static_cast<int>(rows),
                                static_cast<int>(columns)};
  Rf_setAttrib(matrix, R_DimSymbol, dim);
  return matrix;
}

int threads_for(std::size_t rows) {
  if (rows <= kTaskRows) {
    return 1;
  }
  SEXP option = Rf_GetOption1(Rf_install("slrmle.threads"));
  if (option == R_NilValue) {
    return allowed_threads(default_threads());
  }
  const bool is_number = TYPEOF(option) == REALSXP || TYPEOF(option) == INTSXP;
  const double wanted =
      is_number && Rf_xlength(option) == 1 ? Rf_asReal(option) : 0;
  if (!(wanted >= 1 && wanted == std::floor(wanted))) {
    throw Rcpp::exception(
        "The option `slrmle.threads` must be one whole number, 1 or more. "
        "Set it to NULL for the default.",
        /*include_call=*/false);
  }
  return allowed_threads(static_cast<int>(std::min(wanted, 1e6)));
}

}  // namespace slrmle

// [[Rcpp::export(rng = false)]]
void cpp_allow_threads() { slrmle::allow_threads_in_this_process(); }

// [[Rcpp::export(rng = false)]]
int cpp_threads() { return slrmle::threads_for(SIZE_MAX); }

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_simd_paths() { return slrmle::simd_paths(); }

// [[Rcpp::export(rng = false)]]
std::string cpp_use_simd_path(const std::string& name) {
  return slrmle::use_simd_path(name);
}

// A copy that an in-place change of the original cannot reach.
// [[Rcpp::export(rng = false)]]
SEXP cpp_duplicate(SEXP value) {
  return Rcpp::unwindProtect([&] { return Rf_duplicate(value); });
}

// Whether an argument of `call`, such as `table$x`, takes a column out of a
// data.table. Only a name is looked up: evaluating anything else a second time
// could repeat a side effect.
// [[Rcpp::export(rng = false)]]
bool cpp_refers_to_data_table(SEXP call, SEXP env) {
  for (SEXP rest = CDR(call); rest != R_NilValue; rest = CDR(rest)) {
    SEXP argument = CAR(rest);
    const bool extracts =
        TYPEOF(argument) == LANGSXP && TYPEOF(CADR(argument)) == SYMSXP &&
        (CAR(argument) == R_DollarSymbol || CAR(argument) == R_Bracket2Symbol ||
         CAR(argument) == R_BracketSymbol);
    // An argument passed on through `...` may name what `env` cannot see.
    int failed = 0;
    SEXP table =
        extracts ? R_tryEvalSilent(CADR(argument), env, &failed) : R_NilValue;
    if (failed == 0 && Rf_inherits(table, "data.table") != FALSE) {
      return true;
    }
  }
  return false;
}
