#pragma once

#include "models/readers/Reader.h"

namespace ty::readers {

/// A reader of a text that grows by lines.
class LineScanner : public Reader {
public:
    bool read(const OpenFile& file, FindingsOfFile& findings) override;
    void finish(const OpenFile& file, FindingsOfFile& findings) override;

protected:
    /// The line has no end and no byte-order mark, and is not blank.
    virtual void takeLine(std::string_view line, const OpenFile& file, FindingsOfFile& findings) = 0;
    /// For a file that turns out to hold something else. No more of it is read.
    void abandon() { m_isAbandoned = true; }

private:
    void takeText(std::string_view line, const OpenFile& file, FindingsOfFile& findings);

    std::int64_t m_offset = 0;
    bool m_isAbandoned = false;
};

} // namespace ty::readers
