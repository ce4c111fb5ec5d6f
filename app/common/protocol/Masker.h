#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ty::run {

/// Replaces secrets in a stream of bytes, wherever the stream is cut into pieces.
class Masker {
public:
    static constexpr std::string_view mask = "********";

    explicit Masker(std::vector<std::string> secrets);

    /// Gives what can be written now. An end that may be the start of a secret is held back.
    std::string pass(std::string piece);
    /// Gives what is held back.
    std::string flush();
    bool isHolding() const { return !m_held.empty(); }

    /// For a text that is whole.
    static std::string apply(const std::vector<std::string>& secrets, const std::string& text);

private:
    size_t undecidedFrom() const;
    std::string release(size_t cut);

    std::vector<std::string> m_secrets;
    std::string m_held;
    size_t m_covered = 0; ///< How many of the held bytes belong to a secret whose mask has been written.
};

} // namespace ty::run
