// Goes through templates, streams and the throwing of exceptions.
#include <map>
#include <sstream>
#include <stdexcept>

#ifndef ROUNDS
#define ROUNDS 1500000
#endif

static std::map<std::string, double> table;

static void enter(int number)
{
    std::ostringstream text;
    text << number; // no fraction: libgcc would stumble over the wrong tables of glibc's long
                    // division
    table[text.str()] += number;
    if (number % 512 == 0)
        throw std::runtime_error(text.str());
}

int main()
{
    for (int i = 0; i < ROUNDS; i++) {
        try {
            enter(i % 5000);
        } catch (const std::runtime_error &error) {
            table.erase(error.what());
        }
    }
}
