#ifndef SERIALIZE_STATE_FIELDS_H
#define SERIALIZE_STATE_FIELDS_H

#include "serialize/state.h"

#define TABLE_OF(name, form, Owner, array, fields, count) \
    { ARRAY_TABLE(Owner, array, name, fields) }

#endif
